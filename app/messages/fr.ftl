### French. Model-translated from en.ftl, and not yet checked by a native speaker.
### Keep alarms to the GSM-7 alphabet where spelling allows, since any other letter halves the room in a text.

list = { $first } et { $last }
list-separator = { ", " }
sentence-separator = { " " }
call-language = fr-FR
call-voice = Polly.Celine

## Hazards

hazard-fire = incendie
hazard-fire-heading = INCENDIE
hazard-fire-advice = Faites sortir tout le monde, puis appelez les pompiers.
hazard-gas = gaz
hazard-gas-heading = FUITE DE GAZ
hazard-gas-advice = Ne touchez aucun interrupteur, pas de flamme. Faites sortir tout le monde, puis appelez l'urgence gaz.
hazard-co = monoxyde de carbone
hazard-co-heading = MONOXYDE DE CARBONE
hazard-co-advice = Faites sortir tout le monde à l'air libre, puis appelez les secours.
hazard-co-warning-advice = Que personne n'y entre : restez à l'air libre. Aérez et éteignez tout appareil à combustion. En cas de malaise, sortez et appelez les secours.
hazard-electrical = défaut électrique
hazard-electrical-heading = DÉFAUT ÉLECTRIQUE
hazard-electrical-advice = Coupez son disjoncteur. En cas d'odeur de fumée ou de plastique fondu, sortez.

## A gas leak beside a graver hazard

advice-with-gas = Ne touchez aucun interrupteur, pas de flamme. { $advice }

## Sensors, and what can be wrong with them

sensor-name =
    { $sensor ->
        [message] module
        [temperature] capteur de température
        [smoke] capteur de fumée
        [humidity] capteur d'humidité
        [leakage] capteur de courant de fuite
        [voltage] capteur de tension
        [current] capteur de courant
        [co] capteur de CO
        [pm25] capteur de particules
        [cable_temperature] capteur de température du câble
        [smoke_detected] détecteur de fumée
        [carbon_monoxide] détecteur de CO
        [gas] détecteur de gaz
        [heat] détecteur de chaleur
       *[other] capteur { $sensor }
    }
sensor = le { $name }
sensor-of-node = le { $name } ({ $node })
fault = { CAPITAL($fault) }.
fault-unreadable = { $sensor } envoie des données incompréhensibles
fault-failed = { $sensor } est en panne
fault-awaited = { $sensor } n'a pas donné de mesure normale depuis la fin de son alarme
fault-lost = { $sensor } a un état enregistré qui est illisible
fault-missing = { $sensor } ne transmet plus
fault-stuck = { $sensor } est bloqué à { $value }
fault-sunken = { $sensor } mesure bien en dessous de zéro, il faut l'étalonner
fault-pin = { $sensor } n'envoie que 0 et 1. Si c'est une broche numérique, envoyez true et false
fault-warming = { $sensor } mesure trop haut et ne compte qu'après son préchauffage
fault-never = { $sensor } n'a jamais rien transmis
fault-blind = { $sensor } n'envoie rien qui puisse déclencher une alarme
fault-fault = { $sensor } signale un défaut interne
fault-tamper = { $sensor } a été ouvert ou retiré de son socle
fault-echo = { $sensor } signale une alarme, peut-être seulement parce qu'il sert de sirène
fault-end_of_life = { $sensor } est en fin de vie, il faut le remplacer
fault-offline = { $sensor } est hors ligne
fault-battery = la pile ({ $node }) est faible
fault-contradicted = { $sensor } mesure bien plus que la puissance du compteur ne le permet. Vérifiez son unité ou son échelle
late-unzeroed = { CAPITAL($sensor) } n'a pas été étalonné à l'air pur et alerte donc tard.
late-slow = Le module { $node } transmet moins souvent que toutes les { $seconds } secondes et alerte donc tard.

## Verdicts

room-clear = Aucun signe d'incendie ni de monoxyde de carbone.
room-clear-of-fire = Aucun signe d'incendie.
room-clear-otherwise = Ses capteurs n'indiquent aucun danger.
alarm-closed = Son alarme a été close, et rien n'a été transmis depuis.
detector-sounding = Le { $name } sonne.
off-scale =
    { $sensor ->
        [temperature] La chaleur
        [co] Le monoxyde de carbone
       *[other] La fumée
    } dépasse ce que le capteur peut mesurer.
off-scale-lasting =
    { $sensor ->
        [temperature] La chaleur
        [co] Le monoxyde de carbone
       *[other] La fumée
    } reste au-dessus de ce que le capteur peut mesurer.
smoke-watched = Un peu de fumée, trop peu pour l'instant pour parler d'incendie.
smoke-harmless = Un peu de fumée, mais cela ne ressemble pas à un incendie.
signs = { $signs ->
    [heat] , avec une chaleur en hausse,
    [co] , avec du monoxyde de carbone,
    [heat-co] , avec une chaleur en hausse et du monoxyde de carbone,
   *[none] { "" }
}
smoke-seen = Une fumée à { $value } %/m{ signs }
pm25-seen = Une fumée à { $value } ug/m3 ou plus{ signs }
temperature-seen = Une hausse de { $value } C
smoke-doubtful = { $seen } peut venir d'une cuisson ou d'un départ de feu.
smoke-flaming = { $seen } évoque un feu avec flammes.
smoke-smouldering = { $seen } évoque un feu couvant.
smoke-fire = { $seen } évoque un incendie.
smoke-persisting = { $seen } peut signaler un incendie et ne se dissipe pas.
smoke-thickening = { $seen } peut signaler un incendie et s'épaissit vite.
smoke-limit = Fumée épaisse : { $value } %/m, pour une limite de { $limit }.
smoke-once = Une mesure a montré de la fumée à { $value } %/m. En attente de la suivante.
smoke-jump = La fumée a bondi à { $value } %/m.
smoke-silence = Le capteur a signalé une fumée épaisse, puis s'est tu. Il a peut-être brûlé.
pm25-limit = Fumée épaisse : { $value } ug/m3.
pm25-once = Une mesure a montré de la fumée à { $value } ug/m3. En attente de la suivante.
pm25-jump = La fumée a bondi à { $value } ug/m3.
pm25-lasting = La fumée reste au-dessus de ce que le capteur peut mesurer.
pm25-silence = { smoke-silence }
temperature-limit = Chaleur extrême : { $value } C, pour une limite de { $limit }.
temperature-once = Une mesure a montré une chaleur extrême ({ $value } C). En attente de la suivante.
temperature-near = La pièce est à { $value } C, près de la limite de { $limit }.
temperature-jump = La température a bondi à { $value } C.
temperature-rise = La pièce chauffe aussi vite que dans un incendie et atteint { $value } C.
temperature-silence = Le capteur a signalé une chaleur extrême, puis s'est tu. Il a peut-être brûlé.
co-limit = Taux dangereux de monoxyde de carbone : { $value } ppm.
co-once = Une mesure a montré { $value } ppm de monoxyde de carbone. En attente de la suivante.
co-building = Le monoxyde de carbone est à { $value } ppm. Aérez et éteignez tout appareil à combustion.
co-silence = Le capteur a signalé un taux dangereux de monoxyde de carbone, puis s'est tu.
circuit-clear = Aucun signe de défaut électrique.
circuit-overload = Le circuit dépasse son calibre. Cause probable : une surcharge. Éteignez un appareil.
circuit-loose-joint = Le câble chauffe trop pour sa charge. Cause probable : une connexion desserrée. Faites-le vérifier.
circuit-ageing-insulation = Le courant de fuite est anormalement élevé. Cause probable : un isolant vieilli ou endommagé. Faites-le vérifier.
current-limit = Le circuit est en surcharge : { $value } A pour un calibre de { $limit } A.
leakage-limit = { $value } mA fuient vers la terre, pour une limite de { $limit } mA.
leakage-once = { leakage-limit } En attente d'une seconde mesure.
leakage-silence = Le capteur a signalé un courant de fuite dangereux, puis s'est tu.
cable_temperature-limit = Le câble est à { $value } C, pour une limite de { $limit } C.
cable_temperature-once = { cable_temperature-limit } En attente d'une seconde mesure.
cable_temperature-silence = Le capteur a signalé un câble en surchauffe, puis s'est tu.

## Snoozing a room

smoke-snoozed = Il y a de la fumée ou de la poussière, mais la pièce est en pause : cela seul ne déclenche pas d'alarme précoce.
smoke-despite-snooze = La fumée s'accompagne de chaleur ou de monoxyde de carbone, ce que la pause ne couvre pas.
answer-snoozed = { $room } est en pause pour { $minutes } minutes.
refused-snooze-alarm = Pause refusée : { $room } est en alarme. Si vous avez la certitude qu'il n'y a pas de feu, faites-la taire.
refused-snooze-blind = Pas de pause : { $room } n'a qu'un capteur de particules, donc rien d'autre ne signalerait un incendie. Ajoutez un thermomètre ou un capteur de CO.
refused-snooze-not-room = Seule une pièce peut être mise en pause.
refused-snooze-length = Une pause dure au plus { $minutes } minutes.
event-snoozed = { CAPITAL($who) } a mis { $room } en pause pour { $minutes } minutes.
event-snooze-ended = { CAPITAL($who) } a terminé la pause ({ $room }).
event-snooze-over = La pause a expiré ({ $room }).

## Alarms

alarm-hazards = { $first } ET { $second }
alarm-clauses = { $first } ; { $second }
alarm-what = { $hazards } : { $rooms }
list-more = { $count } autres
alarm = { $what }, { $home }. { $advice }
advice-with-address = { $advice } Adresse : { $address }.
hush-notice = { CAPITAL($who) } a fait taire l'alarme ({ $home }) jusqu'à { $time }. Elle reprend si cela s'aggrave.
alarm-worse = AGGRAVATION. { alarm }
alarm-still = TOUJOURS EN COURS. { alarm }
alarm-unanswered = SANS RÉPONSE. { alarm }
ended-all-clear = Fin d'alerte, { $home } : l'alarme { $hazard } est terminée ({ $why }).
ended-unsure = { $home } : l'alarme { $hazard } est terminée ({ $why }), mais les capteurs n'ont pas écarté le danger pour { $rooms }.
closed-by-hand = close par { $who }
closed-clear-air = l'air est sain depuis 2 minutes
heads-up = { $hazard ->
    [electrical] Avertissement, pas une alarme, sur le circuit { $room }, { $home }. { $reason }
    [co] Avertissement, pas une alarme : le monoxyde de carbone s'accumule ({ $room }, { $home }). { hazard-co-warning-advice }
    [fire] Avertissement, pas une alarme : un peu de fumée ou de chaleur ({ $room }, { $home }). Allez vérifier.
   *[other] Avertissement, pas une alarme ({ $room }, { $home }). { $reason }
}
test-notice = TEST de Hearthwatch, { $home }. Ce n'est qu'un test : il n'y a aucun danger.
siren-removed = { $name } a été modifié ou supprimé.
siren-rested = { $name } s'interrompt un instant pour interroger son propre détecteur.

## Routine tests

test-reminder = Hearthwatch ({ $home }) n'a pas été testé depuis au moins { $days ->
    [one] un jour
   *[other] { $days } jours
    }. Appuyez sur Tester sur la page en direct, et sur le bouton de test de chaque détecteur.
event-self-test = { $room } : le détecteur a signalé son propre test.
event-sound-check = L'essai sonore programmé a commencé.
event-sound-check-missed = L'essai sonore programmé n'a pas eu lieu, à cause d'une alarme, d'un serveur arrêté ou d'un changement d'horloge.

## Texts, calls and pushes

reply-words-ack = OK CONFIRMER REÇU RECU
reply-words-hush = SILENCE
text-answerable = { $text } Répondez OK ou SILENCE.
call = Hearthwatch. { $text }
call-answer-by-key = { call } Tapez 1 pour confirmer, ou 2 pour faire taire les sirènes.
call-answer-by-text = { call } Pour confirmer, envoyez O K par SMS à ce numéro.
text-answerable-no-hush = { $text } Répondez OK.
call-answer-by-key-no-hush = { call } Tapez 1 pour confirmer.
push-link-no-hush = Confirmer
push-title = { $purpose ->
    [alarm] ALARME Hearthwatch
   *[other] Hearthwatch
}
push-link = Confirmer ou faire taire

## Answers and refusals

who-by-text = { $name } (par SMS)
who-admin = un administrateur
answer-acknowledged = Confirmé : les appels pour { $home } cessent. Rien ne change pour les sirènes.
answer-noted = Confirmé : vous ne recevrez plus d'appel pour { $home }, sauf aggravation. Le foyer doit encore répondre.
answer-unclear = Message non compris. Répondez OK pour faire cesser les appels, ou SILENCE pour couper les sirènes 10 minutes.
answer-unclear-no-hush = Message non compris. Répondez OK pour dire que vous avez vu l'alarme.
answer-unclear-no-alarm = Message non compris, et personne ne lit ce numéro. Aucune alarme en cours. En cas d'alarme, répondez OK pour confirmer.
answer-which-home = Quel logement ? Pour { $home }, répondez { $action ->
    [hush] SILENCE
   *[ack] OK
} { $number }.
answer-testing = Test de toutes les sirènes et de tous les contacts.
hush-taken = Les sirènes se taisent dès qu'elles répondent.
hush-over = Le silence est terminé ({ $home }) : l'alarme s'est redéclenchée.
hush-unconfirmed = Hearthwatch ({ $home }) a envoyé l'ordre de couper, sans confirmation de { $sirens }. Cela peut encore sonner.
hush-no-alarm = Aucune alarme à faire taire ({ $home }). Une nouvelle alarme sonnera normalement.
hush-no-siren = Les appels pour { $home } sont suspendus. Il n'y a pas de sirène à faire taire.
hush-done = Les sirènes sont en silence ({ $home }). Elles reprennent si cela s'aggrave, ou dans 10 minutes.
refused-hush = Silence refusé : le niveau est dangereux ({ $room }). Faites sortir tout le monde.
refused-cannot-hush = Silence refusé : seul le foyer peut faire taire l'alarme ({ $home }).
refused-outdated = Rien n'a été fait : cette réponse visait une alarme précédente. Maintenant : { alarm }
refused-ended = Cet incident est déjà terminé.
refused-test = Un incident est en cours. Un test pourrait prêter à confusion.
refused-mark = Seule une alarme incendie peut être marquée : les autres limites sont fixes et n'apprennent rien.
refused-node-in-alarm = Sa pièce est en alarme. Il faut d'abord clore l'incident.
refused-siren-sounding = Elle sonne. Il faut d'abord la faire taire ou clore l'incident.

## Troubles

trouble-siren-offline = la sirène { $name } est injoignable
trouble-siren-refuses = la sirène { $name } n'obéit pas
trouble-siren-check = la sirène { $name } échoue à sa vérification. { $why }
trouble-siren-left-on = la sirène { $name } peut encore sonner à son ancienne adresse
trouble-bridge = Zigbee2MQTT est hors ligne, le module { $node } n'est donc plus entendu
trouble-broker = le serveur MQTT est injoignable, ses modules ne sont donc plus entendus
trouble-twilio = aucun SMS ni appel ne peut partir. { $why }
trouble-sender = impossible d'envoyer des SMS à { $name }. { $why }
trouble-phone = les SMS n'arrivent pas au téléphone de { $name }
trouble-opted-out = { trouble-phone }, qui les a refusés et doit envoyer START au numéro Twilio
trouble-call = impossible d'appeler { $name }. { $why }
trouble-channel = { $channel ->
    [push] les notifications
   *[other] les messages par { $channel }
} n'arrivent pas à { $name }
trouble-database = la base de données du serveur est inutilisable, rien n'est donc enregistré (les alarmes fonctionnent toujours)

## Actions, such as a gas valve

actions-waiting = L'alarme ({ $home }) est terminée, mais ceci ne se réarme pas seul : { $actions }. Une fois le danger écarté, réarmez sur la page en direct.
actions-waiting-no-hush = L'alarme ({ $home }) est terminée, mais ceci reste actionné jusqu'à ce que le foyer le réarme : { $actions }.
action-held = { $name } a été réarmé ({ $home }), mais reste actionné, car une autre alarme l'a aussi actionné. Il reviendra à son état quand celle-ci sera réarmée à son tour.
trouble-action-fails = { $name } n'a pas obéi à l'ordre, ne comptez pas dessus
trouble-action-reset = { $name } n'a pas repris son état au réarmement
trouble-action-offline = { $name } est injoignable et n'agirait pas en cas d'alarme
trouble-action-check = { $name } échoue à sa vérification et pourrait ne pas agir en cas d'alarme. { $why }
event-action = L'alarme actionne { $name }.
event-action-test = Un test lancé par { $who } actionne { $name }.
event-action-reset = { CAPITAL($who) } a demandé de réarmer { $name }.
event-action-reset-itself = Le réarmement de { $name } a été demandé automatiquement.
event-action-left = { $name } a été modifié ou supprimé, et reste en l'état.
refused-action-in-alarm = { $name } doit rester en l'état jusqu'à la fin de l'alarme.
refused-action-gas = Rien n'est réarmé pendant une alarme gaz, car un interrupteur peut faire une étincelle.
refused-action-engaged = { $name } a été actionné. Réarmez d'abord.
refused-siren-and-action = { $name } ({ $home }) commande déjà ceci. Ce ne peut être à la fois une sirène et une action, sinon le silence annulerait l'action.
refused-opposite-action = { $name } ({ $home }) commande déjà ceci autrement, et l'un annulerait l'autre.

## Notices of troubles

trouble-sentence = { CAPITAL($trouble) }.
news-trouble = signale un problème : { $trouble }.
news-recovery = a un problème de moins. { event-recovery }
notice = Hearthwatch ({ $home }) { $news }
notice-continued = { $notice } Il { $news }
notice-many-troubles = Hearthwatch signale un problème dans { $count } de vos logements : { $homes }.
notice-many-recoveries = Hearthwatch a moins de problèmes dans { $count } de vos logements : { $homes }.
notice-example = Par exemple : { $notice }
notice-full = { $notice } La suite est sur la page en direct.

## What is not ready

unready-no-node = Il n'y a pas encore de module.
unready-no-contact = Il n'y a pas encore de contact.
unready-no-siren = Il n'y a pas encore de sirène.
unready-mqtt = MQTT n'est pas configuré, les modules qui l'utilisent ne sont donc pas entendus : définissez HEARTHWATCH_MQTT_URL.

## The timeline

event-verdict = { $room } : { $reason }
event-clear = { $room } : l'air est sain depuis 2 minutes.
event-acknowledged = Confirmée par { $who }.
event-noted = { $who } a vu l'alarme. Le foyer doit encore répondre.
event-hushed = Mise en silence par { $who }.
event-hush-refused = { CAPITAL($who) } a demandé le silence, mais { $room } dépasse une limite fixe.
event-hush-not-allowed = { $who } a demandé le silence, ce que seul le foyer peut faire.
event-hush-ended = Le silence est terminé, pas le danger.
event-closed = Terminée : { $why }.
event-escalation = Personne n'a confirmé : appel du niveau { $tier }.
event-escalation-over = Personne n'a confirmé, et il ne reste personne à appeler.
event-outdated = { CAPITAL($who) } a répondu à une alarme précédente, ce qui ne change rien.
event-reply-opt-out = { $name } a écrit { $body }, ce qui bloque tous les SMS suivants.
event-reply-ignored = { $name } a écrit { $body }, ce qui ne change rien.
event-reply-ambiguous = { $name } a écrit { $body } et doit préciser le logement.
event-test = { CAPITAL($who) } a lancé un test.
event-recovery = Résolu : { $trouble }.
event-marked = { $was ->
    [false_alarm] Marquée comme fausse alarme
    [real_fire] Marquée comme incendie réel
   *[nothing] Marque retirée
} par { $who }.
event-delivery = { $delivery } : { $detail }
event-delivery-interrupted = { $delivery } : interruption, nouvel essai.
delivery-order = "{ $order ->
    [on] Marche
    [off] Arrêt
   *[other] { $order }
}" à { $name }
delivery-notice = { $channel ->
    [sms] SMS
    [call] Appel
    [push] Notification
   *[other] Message par { $channel }
} à { $name }

## The pages: a home's state

page-home-empty = Rien n'est encore surveillé
page-home-empty-advice = Ajoutez un module de capteurs par pièce.
page-home-alarm = Danger : { $where }
page-home-alarm-advice = L'alarme a été close, mais la dernière mesure n'était pas normale.
page-home-warning = Allez vérifier : { $where }
page-home-warning-advice = C'est un avertissement, pas une alarme.
page-home-warning-co = Monoxyde de carbone : { $where }
page-home-unsure = État incertain : { $where }
page-home-unsure-advice = { $others ->
    [0] Un incendie pourrait y passer inaperçu.
   *[other] Un incendie pourrait y passer inaperçu. Les autres pièces sont normales.
    }
page-home-not-ready = Aucun danger, mais pas prêt
page-home-not-ready-advice = Aucun signe de danger. Voyez ci-dessous ce qui reste à régler.
page-home-clear = Tout va bien
page-home-clear-advice = Aucune pièce ne montre de danger, et aucune n'est en retard.
page-room-count = { $count } pièces

## The pages: a room's state

page-room-alarm = Alarme
page-room-lost = Le module est depuis hors ligne.
page-room-warning = Avertissement
page-room-unknown = Inconnu
page-room-clear = Normal
page-room-troubled = À vérifier
page-room-unheard = Pas encore de mesure
page-room-unheard-reason = Rien n'a jamais été reçu.
page-room-offline = Hors ligne
page-room-offline-reason = Rien ne la surveille. Vérifiez l'alimentation et le réseau du module.
page-room-late = En retard
page-room-late-reason = Des mesures manquent, la dernière est donc peut-être périmée.
page-room-clearing = Retour à la normale
page-room-clearing-reason = Les mesures sont normales. L'alarme prend fin si cela dure 2 minutes.

## The pages: answering an alarm

page-refused-ended = Rien n'a été fait : cette alarme est terminée.
page-refused-dangerous = Silence refusé : le niveau est dangereux. Faites sortir tout le monde.
page-refused-changed = Rien n'a été fait : l'alarme a changé. Relisez-la avant de répondre.
page-acknowledge = Confirmer
page-acknowledge-hint = Arrête les appels, pas les sirènes
page-unanswered = Le foyer n'a pas encore répondu.
page-acknowledge-hint-no-calls = Indique que vous l'avez vue
page-acknowledged = Confirmée
page-acknowledged-by = par { $who }
page-hush = Silence
page-hush-extend = Prolonger le silence
page-hush-extend-hint = 10 minutes à partir de maintenant
page-hush-until = Sirènes et appels en silence jusqu'à { $time }, sauf aggravation.
page-began = Début il y a { $span } ({ $time })
page-hush-dangerous = Pas tant que le niveau est dangereux
page-hush-hint = Arrête les sirènes 10 minutes
page-hush-again = Renvoie l'ordre d'arrêt
page-hush-clearing = Sirènes et appels en silence le temps que l'air s'assainisse.
page-link-over = Cette alarme est terminée, ou le lien n'est pas valide.
page-wrong-key = Cette touche ne fait rien. L'alarme n'est pas confirmée.
page-by-link = { $name } (par lien)
page-by-key-press = { $name } (par touche)
page-by-name = { $name } (sur la page en direct)
page-by-household = le foyer (sur la page en direct)
page-by-admin = un administrateur (sur la page en direct)

## The pages: signing in

page-other-site = Ceci vient d'un autre site. Utilisez les boutons de la page en direct.
page-wrong-code = Ce code est incorrect ou a été remplacé.
page-sign-in-first = Rien n'a été fait. Connectez-vous d'abord à ce logement.
page-sign-in = Se connecter
page-sign-in-code = Code de connexion
page-sign-in-hint = Utilisez le code de votre logement ou le jeton d'administrateur. Cet appareil reste ensuite connecté.
page-new-here = Première visite ? { $start }Configurez un logement{ $end }.
page-signed-out-replaced = Votre session a été fermée, car le code de ce logement a été remplacé. Demandez le nouveau.
page-signed-out-removed = Votre session a été fermée, car ce logement a été retiré de Hearthwatch.
page-signed-out-admin = Votre session a été fermée, car le jeton d'administrateur a changé. Saisissez le nouveau.
page-show-code = Afficher le code

## The pages: saying who a phone is

page-who = Qui utilise cet appareil ?
page-who-hint = Les autres voient ce nom quand vous confirmez ou faites taire une alarme.
page-who-name = Donnez-lui un nom, comme Tablette de l'entrée
page-who-save = Enregistrer le nom
page-who-skip = Plus tard
page-who-unknown = Cette personne n'est plus un contact de ce logement. Choisissez à nouveau.
page-who-change = Dites qui vous êtes

## The pages: inviting another phone

page-invite = Connecter un autre téléphone
page-invite-scan = Visez ceci avec la caméra de l'autre téléphone, ou ouvrez { $address } et saisissez le code.
page-invite-trust = Quiconque a ce code peut voir le logement et faire taire ses alarmes, sous n'importe quel nom. Ajoutez plutôt un voisin comme contact.
page-invite-local = Cette adresse ne fonctionne que sur l'ordinateur qui exécute Hearthwatch. Pour un téléphone, ouvrez cette page par l'adresse de cet ordinateur sur votre réseau.
page-invite-picture = Code QR qui connecte un téléphone
page-invite-hidden = Le code de ce logement n'est pas conservé : seul un téléphone connecté avec lui peut l'afficher.
page-invite-none = Ce logement n'a pas encore de code de connexion.
page-invite-replaces = Un nouveau code déconnecte tous les téléphones et tablettes qui utilisent l'ancien.
page-invite-make = Créer un nouveau code
page-invite-changed = Rien n'a été fait : le code de ce logement a changé depuis l'affichage de cette page.

## The pages: what went wrong

page-problem = Cela n'a pas fonctionné
page-problem-address = Cette page n'existe pas. Si vous avez suivi un lien, il est peut-être incomplet.
page-problem-button = Rien n'a été fait : cette adresse ne fonctionne que par un bouton de la page en direct.
page-problem-request = Rien n'a été fait : une partie de l'adresse ou du formulaire manque ou est incorrecte.
page-problem-database = La base de données est indisponible. Réessayez dans un instant.
page-problem-server = Une erreur s'est produite dans Hearthwatch. Regardez la page en direct avant de réessayer.

## The pages: headings and links

page-address = Adresse : { $address }
page-link-title = Aucune alarme à ce lien
page-link-later = Cela ne veut pas dire que tout va bien : cette page ne montre pas les alarmes suivantes.
page-open = Ouvrir la page en direct
page-live = En direct
page-disclaimer = Hearthwatch complète les détecteurs de fumée certifiés. Il ne les remplace pas.
page-all-homes = Tous les logements
page-set-up = Configurer
page-sign-out = Se déconnecter
page-all-homes-alarm = ALARME · { page-all-homes }
page-alarms = { $count ->
    [one] ALARME dans { $count } logement
   *[other] ALARME dans { $count } logements
    }
page-no-homes = Il n'y a pas encore de logement. { $start }Configurez-en un{ $end }.
page-pages = Pages
page-previous = Précédent
page-next = Suivant
page-alarm-elsewhere = ALARME dans un autre logement. Voir tous les logements.
page-rooms = Pièces
page-not-ready = Pas prêt
page-timeline = Chronologie
page-timeline-unavailable = La chronologie est indisponible jusqu'au retour de la base de données.
page-timeline-empty = Il ne s'est encore rien passé.
page-sends = Sirènes, messages et appels
page-heard = Reçu il y a { $span }
page-mark = Qu'était cette alarme ({ $time }) ?
page-mark-false_alarm = Une fausse alarme
page-mark-real_fire = Un incendie réel
page-mark-learn = Une marque seule ne change rien. Pour apprendre d'une fausse alarme, lancez ceci sur le serveur :

## The pages: the live page's other buttons

page-close = Clore cet incident
page-close-hint = Les sirènes s'arrêtent et tout le monde est prévenu. Si un danger est encore signalé, une nouvelle alarme démarre.
page-close-confirm = Clore maintenant
page-sound = Faire sonner les alarmes sur cet appareil
page-sound-blocked = Touchez ici pour autoriser le son. D'ici là, le navigateur garde cette page muette.
page-sound-hint = Gardez cette page ouverte, l'écran allumé et le volume fort.
page-snooze = Pause de { $hours } h
page-snooze-hint = La pause sert pour une fumée attendue. La chaleur, le monoxyde de carbone, le gaz et une fumée épaisse déclenchent toujours l'alarme.
page-snooze-end = Terminer la pause
page-snoozed = { $room } est en pause jusqu'à { $time }.
page-engaged = Actionné par une alarme, en attente de réarmement
page-reset = Réarmer
page-reset-hint = Ne réarmez qu'une fois la cause trouvée et le danger écarté.
page-upkeep = Tests et entretien
page-test = Tester sirènes et téléphones
page-test-hint = Chaque sirène sonne 3 secondes, et chaque contact reçoit un message.
page-test-results = Dernier test ({ $time })
page-test-status = { $status ->
    [taken] Envoyé
    [delivered] Confirmé
    [sent] Envoyé, non confirmé
    [failed] Échec
    [not_set_up] Non configuré
    [cancelled] Non envoyé
   *[pending] Pas encore arrivé
    }
page-last-tested = Dernier test
page-never-tested = Jamais
page-clean-air = Étalonner { $room }
page-clean-air-hint = Aérez d'abord. Ce que le capteur mesure maintenant comptera comme de l'air pur.
page-past-alarms = Alarmes passées
page-incident = Rapport complet
page-earlier = Plus ancien
page-latest = Revenir au plus récent
page-logbook = Registre
page-said-calibrated = Étalonné : cette mesure compte désormais comme de l'air pur.
page-said-not-calibrated = Non étalonné. Le capteur doit être préchauffé, transmettre et se trouver à l'air pur.
page-said-not-snoozed = Rien n'a été fait : cette pièce ne peut pas être mise en pause maintenant.
page-said-not-reset = Rien n'a été fait : pas de réarmement tant que le danger dure.
page-said-not-tested = { refused-test }
page-said-not-marked = { refused-mark }
page-said-not-closed = { page-refused-changed }
page-said-not-allowed = Rien n'a été fait : ce téléphone n'y est pas autorisé.
page-said-no-database = Non enregistré, car la base de données est indisponible. Réessayez plus tard.
event-calibrated = { CAPITAL($who) } a étalonné { $room } à l'air pur.

## The pages: charts and values

page-charts = Dernières mesures : { $room }
page-charts-rooms = Pièce à afficher
page-charts-key = Les traits pleins sont mesurés, les pointillés sont prévus.
page-charts-no-script = Les graphiques nécessitent JavaScript.
page-value = { $sensor ->
    [humidity] Humidité { $value } { $unit }
    [smoke] Fumée { $value } { $unit }
    [co] CO { $value } { $unit }
    [leakage] Fuite { $value } { $unit }
    [cable_temperature] Câble { $value } { $unit }
   *[other] { $value } { $unit }
    }
page-chart = { $sensor ->
    [temperature] Température
    [smoke] Fumée
    [humidity] Humidité
    [leakage] Courant de fuite
    [voltage] Tension
    [current] Courant
    [co] Monoxyde de carbone
    [pm25] Particules
    [cable_temperature] Câble
   *[other] { CAPITAL($sensor) }
}
page-chart-room = P(incendie)
page-chart-circuit = P(défaut)
page-line-limit = limite { $value }
page-line-warning = avertissement { $value }
page-line-unsure = incertain { $value }
page-line-fire = incendie { $value }
page-line-rated = calibre { $value }
page-line-nominal = nominal { $value }

## The pages: what their scripts say

page-script-lost = Aucun contact avec le serveur depuis { $time }. Cette page n'est plus à jour.
page-script-lost-title = Aucun contact
page-script-unknown = { page-room-unknown }
page-script-unanswered = Le serveur n'a pas répondu, cela n'a peut-être pas fonctionné. Réessayez.
page-script-no-charts = Les graphiques sont indisponibles pour le moment.
page-script-range = De { $low } à { $high } { $unit } ; { $lines }
page-script-no-range = Aucune mesure ; { $lines }

## The logbook

event-trouble-removed = L'élément concerné a été retiré ou remplacé : { $trouble }.
logbook-title = Registre
logbook-period = Du { $since } au { $until }
logbook-open-since = Commencé le { $since }, toujours en cours.
logbook-zone = Les heures sont celles du fuseau { $zone }.
logbook-server-zone = Les heures sont celles du fuseau du serveur.
logbook-since = Du
logbook-until = Au
logbook-show = Afficher
logbook-download = Télécharger le CSV
logbook-incidents = Incidents
logbook-troubles = Dérangements
logbook-tests = Tests
logbook-none = Aucun.
logbook-open = Toujours en cours.
logbook-real_fire = Marquée comme incendie réel.
logbook-false_alarm = Marquée comme fausse alarme.
logbook-ended-at = Fin : { $time }
logbook-mended = Résolu.
logbook-not-mended = Non résolu.
logbook-removed = Retiré ou remplacé.
logbook-result = { $status ->
    [taken] Envoyé.
    [delivered] Arrivé.
    [sent] Envoyé, non confirmé. { $detail }
    [failed] ÉCHEC. { $detail }
    [not_set_up] NON ENVOYÉ. { $detail }
    [cancelled] Annulé. { $detail }
   *[pending] Essais en cours. { $detail }
}
logbook-reference = Enregistré par Hearthwatch sous { $id }.
logbook-range = De { $low } à { $high } { $unit }
logbook-curves-key = La ligne en tirets marque le début de l'alarme.
logbook-no-curves = Pas de courbes : aucune mesure n'est conservée pour cette pièce.
logbook-not-found = Cette entrée n'existe dans aucun logement auquel vous avez accès.
logbook-bad-period = Choisissez deux dates, la plus ancienne en premier.
logbook-unavailable = Le registre est indisponible jusqu'au retour de la base de données.

## The pages: times

page-time = { $day }/{ $month } { $clock } UTC
page-seconds = { $count } s
page-minutes = { $count } min
page-hours = { $count } h
page-days = { $count } jours

## Home Assistant

trouble-home-assistant = Home Assistant est injoignable, ses modules ne sont donc plus entendus
trouble-entity-missing = le module { $node } suit { $entity }, qui n'existe pas dans Home Assistant
trouble-entity-own = le module { $node } ignore { $entity }, qui vient de Hearthwatch
trouble-entity-meaning = le module { $node } ne peut pas utiliser { $entity }, à cause de sa classe d'appareil ou de son unité
unready-home-assistant = Home Assistant n'est pas configuré, les modules qui l'utilisent ne sont donc pas entendus : définissez HEARTHWATCH_HOME_ASSISTANT_URL et HEARTHWATCH_HOME_ASSISTANT_TOKEN.
