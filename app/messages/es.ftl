### Spanish. Model-translated from en.ftl, and not yet checked by a native speaker.
### Keep alarms to the GSM-7 alphabet where spelling allows, since any other letter halves the room in a text.

list = { $first } y { $last }
list-separator = { ", " }
sentence-separator = { " " }
call-language = es-ES
call-voice = Polly.Conchita

## Hazards

hazard-fire = incendio
hazard-fire-heading = INCENDIO
hazard-fire-advice = Salgan todos y luego llamen a los bomberos.
hazard-gas = gas
hazard-gas-heading = FUGA DE GAS
hazard-gas-advice = No toquen interruptores ni enciendan llamas. Salgan todos y luego llamen a urgencias de gas.
hazard-co = monóxido de carbono
hazard-co-heading = MONÓXIDO DE CARBONO
hazard-co-advice = Salgan todos al aire libre y luego llamen a emergencias.
hazard-co-warning-advice = Que nadie entre: salgan al aire libre. Abra las ventanas y apague todo lo que queme combustible. Si alguien se siente mal, salga y llame a emergencias.
hazard-electrical = fallo eléctrico
hazard-electrical-heading = FALLO ELÉCTRICO
hazard-electrical-advice = Baje el disyuntor del circuito. Si huele a quemado, salga.

## A gas leak beside a graver hazard

advice-with-gas = No toquen interruptores ni enciendan llamas. { $advice }

## Sensors, and what can be wrong with them

sensor-name =
    { $sensor ->
        [message] nodo
        [temperature] sensor de temperatura
        [smoke] sensor de humo
        [humidity] sensor de humedad
        [leakage] sensor de corriente de fuga
        [voltage] sensor de voltaje
        [current] sensor de corriente
        [co] sensor de CO
        [pm25] sensor de partículas
        [cable_temperature] sensor de temperatura del cable
        [smoke_detected] detector de humo
        [carbon_monoxide] detector de CO
        [gas] detector de gas
        [heat] detector de calor
       *[other] sensor { $sensor }
    }
sensor = el { $name }
sensor-of-node = el { $name } de { $node }
fault = { CAPITAL($fault) }.
fault-unreadable = { $sensor } manda datos que no se entienden
fault-failed = { $sensor } ha fallado
fault-awaited = { $sensor } no ha dado valores normales desde que se cerró su alarma
fault-lost = { $sensor } tiene un estado guardado que no se pudo leer
fault-missing = { $sensor } ha dejado de informar
fault-stuck = { $sensor } se ha quedado fijo en { $value }
fault-sunken = { $sensor } marca muy por debajo de cero y hay que calibrarlo
fault-pin = { $sensor } solo manda 0 y 1. Si es un pin digital, mande true y false
fault-warming = { $sensor } marca alto y no cuenta hasta que se haya calentado
fault-never = { $sensor } nunca ha informado
fault-blind = { $sensor } no manda nada que pueda dar una alarma
fault-fault = { $sensor } informa de un fallo propio
fault-tamper = { $sensor } ha sido abierto o retirado de su base
fault-echo = { $sensor } indica una alarma, quizá solo porque se está usando como sirena
fault-end_of_life = { $sensor } ha llegado al fin de su vida útil y hay que cambiarlo
fault-offline = { $sensor } se ha desconectado
fault-battery = a { $node } le queda poca batería
fault-contradicted = { $sensor } marca mucho más de lo que permite la potencia del medidor. Revise su unidad o escala
late-unzeroed = { CAPITAL($sensor) } no se ha calibrado con aire limpio, por lo que avisa tarde.
late-slow = El nodo { $node } tarda más de { $seconds } segundos entre informes, por lo que avisa tarde.

## Verdicts

room-clear = Sin indicios de incendio ni de monóxido de carbono.
room-clear-of-fire = Sin indicios de incendio.
room-clear-otherwise = Sus sensores no indican peligro.
alarm-closed = Su alarma se cerró y no ha informado desde entonces.
detector-sounding = Suena el { $name }.
off-scale =
    { $sensor ->
        [temperature] El calor
        [co] El monóxido de carbono
       *[other] El humo
    } supera lo que el sensor puede medir.
off-scale-lasting =
    { $sensor ->
        [temperature] El calor
        [co] El monóxido de carbono
       *[other] El humo
    } sigue por encima de lo que el sensor puede medir.
smoke-watched = Algo de humo, por ahora poco para ser un incendio.
smoke-harmless = Algo de humo, pero no parece un incendio.
signs = { $signs ->
    [heat] , con calor en aumento,
    [co] , con monóxido de carbono,
    [heat-co] , con calor en aumento y monóxido de carbono,
   *[none] { "" }
}
smoke-seen = El humo a { $value } %/m{ signs }
pm25-seen = El humo a { $value } ug/m3 o más{ signs }
temperature-seen = Una subida de { $value } C
smoke-doubtful = { $seen } puede venir de cocinar o de un principio de incendio.
smoke-flaming = { $seen } parece un incendio con llamas.
smoke-smouldering = { $seen } parece un incendio de combustión lenta.
smoke-fire = { $seen } parece un incendio.
smoke-persisting = { $seen } puede ser un incendio y no se disipa.
smoke-thickening = { $seen } puede ser un incendio y aumenta deprisa.
smoke-limit = Humo denso: { $value } %/m, y el límite es { $limit }.
smoke-once = Una lectura mostró humo a { $value } %/m. Esperando la siguiente.
smoke-jump = El humo ha subido de golpe a { $value } %/m.
smoke-silence = El sensor detectó humo denso y dejó de responder. Puede haberse quemado.
pm25-limit = Humo denso: { $value } ug/m3.
pm25-once = Una lectura mostró humo a { $value } ug/m3. Esperando la siguiente.
pm25-jump = El humo ha subido de golpe a { $value } ug/m3.
pm25-lasting = El humo sigue por encima de lo que el sensor puede medir.
pm25-silence = { smoke-silence }
temperature-limit = Calor extremo: { $value } C, y el límite es { $limit }.
temperature-once = Una lectura mostró calor extremo ({ $value } C). Esperando la siguiente.
temperature-near = La habitación está a { $value } C, cerca del límite de { $limit }.
temperature-jump = La temperatura ha subido de golpe a { $value } C.
temperature-rise = La habitación se calienta tan rápido como en un incendio y ya está a { $value } C.
temperature-silence = El sensor detectó calor extremo y dejó de responder. Puede haberse quemado.
co-limit = Nivel peligroso de monóxido de carbono: { $value } ppm.
co-once = Una lectura mostró monóxido de carbono a { $value } ppm. Esperando la siguiente.
co-building = El monóxido de carbono está a { $value } ppm. Abra una ventana y apague todo lo que queme combustible.
co-silence = El sensor detectó un nivel peligroso de monóxido de carbono y dejó de responder.
circuit-clear = Sin indicios de fallo eléctrico.
circuit-overload = El circuito supera su corriente nominal. Causa probable: una sobrecarga. Apague algo.
circuit-loose-joint = El cable se calienta demasiado para su carga. Causa probable: un empalme flojo. Haga que lo revisen.
circuit-ageing-insulation = La corriente de fuga es anormalmente alta. Causa probable: aislamiento viejo o dañado. Haga que lo revisen.
current-limit = Circuito sobrecargado: { $value } A, con un valor nominal de { $limit } A.
leakage-limit = Hay una fuga a tierra de { $value } mA, y el límite es { $limit } mA.
leakage-once = { leakage-limit } Esperando una segunda lectura.
leakage-silence = El sensor detectó una corriente de fuga peligrosa y dejó de responder.
cable_temperature-limit = El cable está a { $value } C, y el límite es { $limit } C.
cable_temperature-once = { cable_temperature-limit } Esperando una segunda lectura.
cable_temperature-silence = El sensor detectó un cable sobrecalentado y dejó de responder.

## Snoozing a room

smoke-snoozed = Hay humo o polvo, pero la habitación está en pausa, así que eso solo no da una alarma temprana.
smoke-despite-snooze = El humo viene con calor o monóxido de carbono, y eso no lo cubre la pausa.
answer-snoozed = { $room } queda en pausa { $minutes } minutos.
refused-snooze-alarm = No se ha pausado: { $room } está en alarma. Si sabe con certeza que no hay fuego, siléncielo.
refused-snooze-blind = No se ha pausado: { $room } solo tiene un sensor de partículas, así que nada más detectaría un incendio. Añada un termómetro o un sensor de CO.
refused-snooze-not-room = Solo se puede pausar una habitación.
refused-snooze-length = Una pausa dura como mucho { $minutes } minutos.
event-snoozed = { CAPITAL($who) } pausó { $room } durante { $minutes } minutos.
event-snooze-ended = { CAPITAL($who) } terminó la pausa en { $room }.
event-snooze-over = La pausa en { $room } ha vencido.

## Alarms

alarm-hazards = { $first } Y { $second }
alarm-clauses = { alarm-hazards }
alarm-what = { $hazards } en { $rooms }
list-more = otros { $count }
alarm = { $what }, { $home }. { $advice }
advice-with-address = { $advice } Domicilio: { $address }.
hush-notice = { CAPITAL($who) } ha silenciado la alarma en { $home } hasta las { $time }. Vuelve a sonar si empeora.
alarm-worse = EMPEORA: { alarm }
alarm-still = SIGUE: { alarm }
alarm-unanswered = SIN RESPUESTA: { alarm }
ended-all-clear = Fin del peligro en { $home }: la alarma de { $hazard } ha terminado ({ $why }).
ended-unsure = La alarma de { $hazard } en { $home } ha terminado ({ $why }), pero los sensores no confirman que no haya peligro en { $rooms }.
closed-by-hand = cerrada por { $who }
closed-clear-air = el aire lleva 2 minutos limpio
heads-up = { $hazard ->
    [electrical] Aviso, no es una alarma, sobre el circuito { $room }, { $home }. { $reason }
    [co] Aviso, no es una alarma: se acumula monóxido de carbono en { $room }, { $home }. { hazard-co-warning-advice }
    [fire] Aviso, no es una alarma: hay algo de humo o calor en { $room }, { $home }. Vaya a mirar.
   *[other] Aviso, no es una alarma, sobre { $room }, { $home }. { $reason }
}
test-notice = PRUEBA de Hearthwatch en { $home }. Es solo una prueba: no hay peligro.
siren-removed = Se ha cambiado o eliminado { $name }.
siren-rested = { $name } se detiene un momento para consultar su propio detector.

## Routine tests

test-reminder = Hearthwatch en { $home } lleva al menos { $days ->
    [one] un día
   *[other] { $days } días
    } sin probarse. Pulse Probar en la página en vivo, y el botón de prueba de cada detector.
event-self-test = { $room }: el detector informó de una prueba propia.
event-sound-check = Empezó la prueba de sonido programada.
event-sound-check-missed = La prueba de sonido programada se omitió por una alarma, un servidor parado o un cambio de reloj.

## Texts, calls and pushes

reply-words-ack = OK CONFIRMAR RECIBIDO
reply-words-hush = SILENCIAR
text-answerable = { $text } Responda OK o SILENCIAR.
call = Hearthwatch. { $text }
call-answer-by-key = { call } Pulse 1 para confirmar o 2 para silenciar.
call-answer-by-text = { call } Para confirmar, mande un mensaje con un 1 a este número.
text-answerable-no-hush = { $text } Responda OK.
call-answer-by-key-no-hush = { call } Pulse 1 para confirmar.
push-link-no-hush = Confirmar
push-title = { $purpose ->
    [alarm] ALARMA de Hearthwatch
   *[other] Hearthwatch
}
push-link = Confirmar o silenciar

## Answers and refusals

who-by-text = { $name } (por SMS)
who-admin = un administrador
answer-acknowledged = Confirmado: cesan las llamadas sobre { $home }. Las sirenas siguen igual.
answer-noted = Confirmado: dejamos de llamarle sobre { $home }, salvo que empeore. Falta que responda alguien de la casa.
answer-unclear = No se ha entendido. Responda OK para detener las llamadas, o SILENCIAR para detener las sirenas 10 minutos.
answer-unclear-no-hush = No se ha entendido. Responda OK para indicar que ha visto la alarma.
answer-unclear-no-alarm = No se ha entendido, y nadie lee estos mensajes. Ahora no hay alarma. Cuando la haya, responda OK para confirmarla.
answer-which-home = ¿Qué vivienda? Para { $home }, responda { $action ->
    [hush] SILENCIAR
   *[ack] OK
} { $number }.
answer-testing = Probando todas las sirenas y contactos.
hush-taken = Las sirenas se silencian en cuanto respondan.
hush-over = El silencio en { $home } ha terminado: la alarma ha vuelto a saltar.
hush-unconfirmed = Hearthwatch en { $home } ha dado la orden de parar, pero falta la respuesta de { $sirens }, que puede seguir sonando.
hush-no-alarm = No hay alarma que silenciar en { $home }. Una alarma nueva suena como siempre.
hush-no-siren = Las llamadas sobre { $home } quedan en pausa. No tiene sirenas que silenciar.
hush-done = Sirenas silenciadas en { $home }. Vuelven a sonar si empeora, o en 10 minutos.
refused-hush = No se ha silenciado: hay un nivel peligroso en { $room }. Salgan todos.
refused-cannot-hush = No se ha silenciado: solo los de la casa pueden silenciar la alarma en { $home }.
refused-outdated = No se ha hecho nada: esa respuesta era a una alarma anterior. Ahora: { alarm }
refused-ended = Este incidente ya ha terminado.
refused-test = Hay un incidente abierto. Una prueba podría confundirse con él.
refused-mark = Solo se puede marcar una alarma de incendio: los demás límites son fijos y no aprenden.
refused-node-in-alarm = Su habitación está en alarma. Cierre antes el incidente.
refused-siren-sounding = Está sonando. Silencie o cierre antes el incidente.

## Troubles

trouble-siren-offline = la sirena { $name } no responde
trouble-siren-refuses = no se puede accionar la sirena { $name }
trouble-siren-check = la sirena { $name } no supera su control. { $why }
trouble-siren-left-on = la sirena { $name } puede seguir encendida en su dirección anterior
trouble-bridge = Zigbee2MQTT se ha desconectado, por lo que no se recibe el nodo { $node }
trouble-broker = el servidor MQTT no responde, por lo que no se reciben sus nodos
trouble-twilio = no pueden salir SMS ni llamadas. { $why }
trouble-sender = no se pueden mandar SMS a { $name }. { $why }
trouble-phone = los SMS no llegan al teléfono de { $name }
trouble-opted-out = { trouble-phone }, que se dio de baja y debe mandar START al número de Twilio
trouble-call = no se puede llamar a { $name }. { $why }
trouble-channel = { $channel ->
    [push] las notificaciones
   *[other] los mensajes por { $channel }
} no llegan a { $name }
trouble-database = la base de datos del servidor no funciona, por lo que no se registra nada (las alarmas siguen funcionando)

## Actions, such as a gas valve

actions-waiting = La alarma en { $home } ha terminado, pero esto no se rearma solo: { $actions }. Cuando sea seguro, reármelo en la página en vivo.
actions-waiting-no-hush = La alarma en { $home } ha terminado, pero esto sigue accionado hasta que lo rearme alguien de la casa: { $actions }.
action-held = Se ha rearmado { $name } en { $home }, pero sigue accionado porque también lo accionó otra alarma. Volverá a su estado cuando se rearme también esa.
trouble-action-fails = { $name } no obedeció la orden, así que no cuente con ello
trouble-action-reset = { $name } no volvió a su estado al rearmarse
trouble-action-offline = { $name } no responde, así que no actuaría en una alarma
trouble-action-check = { $name } no supera su control, así que puede no actuar en una alarma. { $why }
event-action = La alarma está accionando { $name }.
event-action-test = Una prueba iniciada por { $who } está accionando { $name }.
event-action-reset = { CAPITAL($who) } ha ordenado rearmar { $name }.
event-action-reset-itself = Se ha ordenado automáticamente rearmar { $name }.
event-action-left = Se ha cambiado o eliminado { $name }, y se deja como está.
refused-action-in-alarm = { $name } debe quedarse como está hasta que termine la alarma.
refused-action-gas = No se rearma nada durante una alarma de gas, porque un interruptor puede dar chispas.
refused-action-engaged = Se ha accionado { $name }. Hay que rearmar antes.
refused-siren-and-action = { $name }, en { $home }, ya acciona esto. No puede ser sirena y acción a la vez, o al silenciar se desharía la acción.
refused-opposite-action = { $name }, en { $home }, ya acciona esto de otra forma, y una desharía la otra.

## Notices of troubles

trouble-sentence = { CAPITAL($trouble) }.
news-trouble = tiene un problema: { $trouble }.
news-recovery = tiene un problema menos. { event-recovery }
notice = Hearthwatch en { $home } { $news }
notice-continued = { $notice } También { $news }
notice-many-troubles = Hearthwatch tiene problemas en { $count } de sus viviendas: { $homes }.
notice-many-recoveries = Hearthwatch tiene menos problemas en { $count } de sus viviendas: { $homes }.
notice-example = Por ejemplo: { $notice }
notice-full = { $notice } Vea el resto en la página en vivo.

## What is not ready

unready-no-node = Aún no hay ningún nodo.
unready-no-contact = Aún no hay ningún contacto.
unready-no-siren = Aún no hay ninguna sirena.
unready-mqtt = MQTT no está configurado, por lo que no se reciben los nodos que lo usan: defina HEARTHWATCH_MQTT_URL.

## The timeline

event-verdict = { $room }: { $reason }
event-clear = { $room } lleva 2 minutos con aire limpio.
event-acknowledged = Confirmada por { $who }.
event-noted = { $who } ha visto la alarma. Falta que responda alguien de la casa.
event-hushed = Silenciada por { $who }.
event-hush-refused = { CAPITAL($who) } pidió silenciar, pero { $room } supera un límite fijo.
event-hush-not-allowed = { $who } pidió silenciar, algo que solo pueden hacer los de la casa.
event-hush-ended = El silencio ha terminado, y el peligro no.
event-closed = Terminada: { $why }.
event-escalation = Nadie ha confirmado: llamando al nivel { $tier }.
event-escalation-over = Nadie ha confirmado y no queda nadie a quien llamar.
event-outdated = Una respuesta de { $who } era a una alarma anterior y no cambia nada.
event-reply-opt-out = { $name } escribió { $body }, lo que bloquea todos los SMS posteriores.
event-reply-ignored = { $name } escribió { $body }, lo que no cambia nada.
event-reply-ambiguous = { $name } escribió { $body } y se le preguntó por qué vivienda era.
event-test = { CAPITAL($who) } inició una prueba.
event-recovery = Resuelto: { $trouble }.
event-marked = { $was ->
    [false_alarm] Marcada como falsa alarma
    [real_fire] Marcada como incendio real
   *[nothing] Desmarcada
} por { $who }.
event-delivery = { $delivery }: { $detail }
event-delivery-interrupted = { $delivery }: se interrumpió, reintentando.
delivery-order = "{ $order ->
    [on] Encender
    [off] Apagar
   *[other] { $order }
}" a { $name }
delivery-notice = { $channel ->
    [sms] SMS
    [call] Llamada
    [push] Notificación
   *[other] Mensaje por { $channel }
} a { $name }

## The pages: a home's state

page-home-empty = Aún no se vigila nada
page-home-empty-advice = Añada un nodo de sensores por habitación.
page-home-alarm = Peligro en { $where }
page-home-alarm-advice = La alarma se cerró, pero la última lectura no era normal.
page-home-warning = Vaya a mirar en { $where }
page-home-warning-advice = Es un aviso, no una alarma.
page-home-warning-co = Monóxido de carbono en { $where }
page-home-unsure = Estado incierto en { $where }
page-home-unsure-advice = { $others ->
    [0] Un incendio allí podría pasar inadvertido.
   *[other] Un incendio allí podría pasar inadvertido. Las demás habitaciones están bien.
    }
page-home-not-ready = Sin peligro, pero no está listo
page-home-not-ready-advice = Sin indicios de peligro. Vea abajo qué requiere atención.
page-home-clear = Todo en orden
page-home-clear-advice = Ninguna habitación muestra peligro ni lleva retraso.
page-room-count = { $count } habitaciones

## The pages: a room's state

page-room-alarm = Alarma
page-room-lost = El nodo se ha desconectado después.
page-room-warning = Aviso
page-room-unknown = Desconocido
page-room-clear = Normal
page-room-troubled = Requiere atención
page-room-unheard = Aún sin datos
page-room-unheard-reason = Nunca ha informado.
page-room-offline = Sin conexión
page-room-offline-reason = Nada la vigila. Revise la alimentación y la red del nodo.
page-room-late = Con retraso
page-room-late-reason = No ha informado a tiempo, así que su última lectura puede estar desfasada.
page-room-clearing = Despejándose
page-room-clearing-reason = Los valores son normales. La alarma termina si siguen así 2 minutos.

## The pages: answering an alarm

page-refused-ended = No se ha hecho nada: esa alarma ha terminado.
page-refused-dangerous = No se ha silenciado: el nivel es peligroso. Salgan todos.
page-refused-changed = No se ha hecho nada: la alarma ha cambiado. Vuelva a leerla antes de responder.
page-acknowledge = Confirmar
page-acknowledge-hint = Detiene las llamadas, no las sirenas
page-unanswered = Nadie de la casa ha respondido aún.
page-acknowledge-hint-no-calls = Indica que la ha visto
page-acknowledged = Confirmada
page-acknowledged-by = por { $who }
page-hush = Silenciar
page-hush-extend = Prolongar el silencio
page-hush-extend-hint = 10 minutos desde ahora
page-hush-until = Sirenas y llamadas silenciadas hasta: { $time }, salvo que empeore.
page-began = Empezó hace { $span } ({ $time })
page-hush-dangerous = No mientras el nivel sea peligroso
page-hush-hint = Detiene las sirenas 10 minutos
page-hush-again = Repite la orden de parar
page-hush-clearing = Sirenas y llamadas silenciadas mientras se despeja el aire.
page-link-over = Esta alarma ha terminado o el enlace no es válido.
page-wrong-key = Esa tecla no hace nada. La alarma no está confirmada.
page-by-link = { $name } (por enlace)
page-by-key-press = { $name } (por tecla)
page-by-name = { $name } (en la página en vivo)
page-by-household = alguien de la casa (en la página en vivo)
page-by-admin = un administrador (en la página en vivo)

## The pages: signing in

page-other-site = Esto vino de otro sitio. Use los botones de la página en vivo.
page-wrong-code = Ese código no es correcto o ha sido sustituido.
page-sign-in-first = No se ha hecho nada. Inicie sesión antes en esta vivienda.
page-sign-in = Iniciar sesión
page-sign-in-code = Código de acceso
page-sign-in-hint = Use el código de su vivienda o el token de administrador. La sesión queda abierta en este dispositivo.
page-new-here = ¿Es su primera vez? { $start }Configure una vivienda{ $end }.
page-signed-out-replaced = Se cerró su sesión porque se cambió el código de esta vivienda. Pida el nuevo.
page-signed-out-removed = Se cerró su sesión porque esta vivienda se eliminó de Hearthwatch.
page-signed-out-admin = Se cerró su sesión porque cambió el token de administrador. Introduzca el nuevo.
page-show-code = Mostrar el código

## The pages: saying who a phone is

page-who = ¿Quién usa este dispositivo?
page-who-hint = Los demás ven este nombre cuando usted confirma o silencia una alarma.
page-who-name = Póngale un nombre, como Tableta del pasillo
page-who-save = Guardar el nombre
page-who-skip = Ahora no
page-who-unknown = Esa persona ya no es un contacto de esta vivienda. Elija de nuevo.
page-who-change = Diga quién es

## The pages: inviting another phone

page-invite = Dar acceso a otro teléfono
page-invite-scan = Apunte aquí la cámara del otro teléfono, o abra { $address } y escriba el código.
page-invite-trust = Quien tenga este código puede ver la vivienda y silenciar sus alarmas, con cualquier nombre. A un vecino, mejor añádalo como contacto.
page-invite-local = Esta dirección solo funciona en el equipo que ejecuta Hearthwatch. Para un teléfono, abra esta página con la dirección de ese equipo en su red.
page-invite-picture = Código QR que da acceso a un teléfono
page-invite-hidden = El código de esta vivienda no se guarda, así que solo puede mostrarlo un teléfono que haya entrado con él.
page-invite-none = Esta vivienda aún no tiene código de acceso.
page-invite-replaces = Un código nuevo cierra la sesión de todos los teléfonos y tabletas que usan el anterior.
page-invite-make = Crear un código nuevo
page-invite-changed = No se ha hecho nada: el código de esta vivienda ha cambiado desde que se mostró esa página.

## The pages: what went wrong

page-problem = No ha funcionado
page-problem-address = Esa página no existe. Si siguió un enlace, puede que esté incompleto.
page-problem-button = No se ha hecho nada: esta dirección solo funciona desde un botón de la página en vivo.
page-problem-request = No se ha hecho nada: parte de la dirección o del formulario falta o es incorrecta.
page-problem-database = La base de datos no está disponible. Inténtelo de nuevo en un momento.
page-problem-server = Algo ha fallado en Hearthwatch. Mire la página en vivo antes de volver a intentarlo.

## The pages: headings and links

page-address = Dirección: { $address }
page-link-title = No hay alarma en este enlace
page-link-later = Eso no significa que todo vaya bien: esta página no muestra alarmas posteriores.
page-open = Abrir la página en vivo
page-live = En vivo
page-disclaimer = Hearthwatch complementa a los detectores de humo certificados. No los sustituye.
page-all-homes = Todas las viviendas
page-set-up = Configurar
page-sign-out = Cerrar sesión
page-all-homes-alarm = ALARMA · { page-all-homes }
page-alarms = { $count ->
    [one] ALARMA en { $count } vivienda
   *[other] ALARMA en { $count } viviendas
    }
page-no-homes = Aún no hay ninguna vivienda. { $start }Configure una{ $end }.
page-pages = Páginas
page-previous = Anterior
page-next = Siguiente
page-alarm-elsewhere = ALARMA en otra vivienda. Ver todas las viviendas.
page-rooms = Habitaciones
page-not-ready = No está listo
page-timeline = Cronología
page-timeline-unavailable = La cronología no está disponible hasta que vuelva la base de datos.
page-timeline-empty = Aún no ha pasado nada.
page-sends = Sirenas, mensajes y llamadas
page-heard = Informó hace { $span }
page-mark = ¿Qué fue esta alarma ({ $time })?
page-mark-false_alarm = Una falsa alarma
page-mark-real_fire = Un incendio real
page-mark-learn = La marca sola no cambia nada. Para aprender de una falsa alarma, ejecute esto en el servidor:

## The pages: the live page's other buttons

page-close = Cerrar este incidente
page-close-hint = Las sirenas paran y se avisa a todos. Si se sigue detectando peligro, empieza otra alarma.
page-close-confirm = Cerrarlo ahora
page-sound = Hacer sonar las alarmas en este dispositivo
page-sound-blocked = Toque aquí para permitir el sonido. Hasta entonces, el navegador silencia esta página.
page-sound-hint = Deje esta página abierta, la pantalla encendida y el volumen alto.
page-snooze = Pausar { $hours } h
page-snooze-hint = La pausa es para humo previsto. El calor, el monóxido de carbono, el gas y el humo denso siguen dando la alarma.
page-snooze-end = Terminar la pausa
page-snoozed = { $room } está en pausa hasta: { $time }.
page-engaged = Accionado por una alarma, pendiente de rearme
page-reset = Rearmar
page-reset-hint = Rearme solo cuando se haya encontrado y eliminado la causa.
page-upkeep = Pruebas y mantenimiento
page-test = Probar sirenas y teléfonos
page-test-hint = Cada sirena suena 3 segundos y cada contacto recibe un mensaje.
page-test-results = Última prueba ({ $time })
page-test-status = { $status ->
    [taken] Enviado
    [delivered] Confirmado
    [sent] Enviado, sin confirmar
    [failed] Falló
    [not_set_up] Sin configurar
    [cancelled] No enviado
   *[pending] Aún no ha llegado
    }
page-last-tested = Última prueba
page-never-tested = Nunca
page-clean-air = Calibrar { $room }
page-clean-air-hint = Ventile antes. Lo que marque ahora el sensor contará como aire limpio.
page-past-alarms = Alarmas anteriores
page-incident = Registro completo
page-earlier = Anterior
page-latest = Volver a lo último
page-logbook = Libro de registro
page-said-calibrated = Calibrado: esa lectura cuenta ahora como aire limpio.
page-said-not-calibrated = No se ha calibrado. El sensor debe haberse calentado, estar informando y tener aire limpio.
page-said-not-snoozed = No se ha hecho nada: esa habitación no se puede pausar ahora.
page-said-not-reset = No se ha hecho nada: no se puede rearmar mientras dure el peligro.
page-said-not-tested = { refused-test }
page-said-not-marked = { refused-mark }
page-said-not-closed = { page-refused-changed }
page-said-not-allowed = No se ha hecho nada: este teléfono no tiene permiso para eso.
page-said-no-database = No se ha guardado porque la base de datos no está disponible. Inténtelo más tarde.
event-calibrated = { CAPITAL($who) } calibró { $room } con aire limpio.

## The pages: charts and values

page-charts = Últimas lecturas en { $room }
page-charts-rooms = Habitación de las gráficas
page-charts-key = Las líneas continuas son mediciones, y las punteadas, previsiones.
page-charts-no-script = Las gráficas necesitan JavaScript.
page-value = { $sensor ->
    [humidity] Humedad { $value } { $unit }
    [smoke] Humo { $value } { $unit }
    [co] CO { $value } { $unit }
    [leakage] Fuga { $value } { $unit }
    [cable_temperature] Cable { $value } { $unit }
   *[other] { $value } { $unit }
    }
page-chart = { $sensor ->
    [temperature] Temperatura
    [smoke] Humo
    [humidity] Humedad
    [leakage] Corriente de fuga
    [voltage] Voltaje
    [current] Corriente
    [co] Monóxido de carbono
    [pm25] Partículas
    [cable_temperature] Cable
   *[other] { CAPITAL($sensor) }
}
page-chart-room = P(incendio)
page-chart-circuit = P(fallo)
page-line-limit = límite { $value }
page-line-warning = aviso { $value }
page-line-unsure = dudoso { $value }
page-line-fire = incendio { $value }
page-line-rated = asignado { $value }
page-line-nominal = nominal { $value }

## The pages: what their scripts say

page-script-lost = Sin contacto con el servidor desde: { $time }. Esta página está desactualizada.
page-script-lost-title = Sin contacto
page-script-unknown = { page-room-unknown }
page-script-unanswered = El servidor no respondió, así que puede no haber funcionado. Inténtelo de nuevo.
page-script-no-charts = Las gráficas no están disponibles ahora.
page-script-range = De { $low } a { $high } { $unit }; { $lines }
page-script-no-range = Sin lecturas; { $lines }

## The logbook

event-trouble-removed = Se ha eliminado o sustituido lo afectado: { $trouble }.
logbook-title = Libro de registro
logbook-period = Del { $since } al { $until }
logbook-open-since = Empezó el { $since } y no ha terminado.
logbook-zone = Las horas son de la zona { $zone }.
logbook-server-zone = Las horas son de la zona del servidor.
logbook-since = Desde
logbook-until = Hasta
logbook-show = Mostrar
logbook-download = Descargar CSV
logbook-incidents = Incidentes
logbook-troubles = Averías
logbook-tests = Pruebas
logbook-none = Nada.
logbook-open = No ha terminado.
logbook-real_fire = Marcada como incendio real.
logbook-false_alarm = Marcada como falsa alarma.
logbook-ended-at = Fin: { $time }
logbook-mended = Resuelta.
logbook-not-mended = Sin resolver.
logbook-removed = Eliminado o sustituido.
logbook-result = { $status ->
    [taken] Enviado.
    [delivered] Llegó.
    [sent] Enviado, sin confirmar. { $detail }
    [failed] FALLÓ. { $detail }
    [not_set_up] NO ENVIADO. { $detail }
    [cancelled] Cancelado. { $detail }
   *[pending] Se sigue intentando. { $detail }
}
logbook-reference = Registrado por Hearthwatch como { $id }.
logbook-range = De { $low } a { $high } { $unit }
logbook-curves-key = La línea discontinua es el inicio de la alarma.
logbook-no-curves = No hay curvas: no hay mediciones guardadas de esta habitación.
logbook-not-found = Ese registro no existe en ninguna vivienda en la que tenga sesión.
logbook-bad-period = Elija dos fechas, primero la más antigua.
logbook-unavailable = El libro de registro no está disponible hasta que vuelva la base de datos.

## The pages: times

page-time = { $day }/{ $month } { $clock } UTC
page-seconds = { $count } s
page-minutes = { $count } min
page-hours = { $count } h
page-days = { $count } días

## Home Assistant

trouble-home-assistant = Home Assistant no responde, por lo que no se reciben sus nodos
trouble-entity-missing = el nodo { $node } sigue a { $entity }, que no existe en Home Assistant
trouble-entity-own = el nodo { $node } ignora { $entity }, que viene del propio Hearthwatch
trouble-entity-meaning = el nodo { $node } no puede usar { $entity }, por su clase de dispositivo o su unidad
unready-home-assistant = Home Assistant no está configurado, por lo que no se reciben los nodos que lo usan: defina HEARTHWATCH_HOME_ASSISTANT_URL y HEARTHWATCH_HOME_ASSISTANT_TOKEN.
