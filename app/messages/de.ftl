### German. Model-translated from en.ftl, and not yet checked by a native speaker.
### Keep alarms to the GSM-7 alphabet where spelling allows, since any other letter halves the room in a text.

list = { $first } und { $last }
list-separator = { ", " }
sentence-separator = { " " }
call-language = de-DE
call-voice = Polly.Marlene

## Hazards

hazard-fire = Feuer
hazard-fire-heading = FEUER
hazard-fire-advice = Alle ins Freie, dann die Feuerwehr rufen.
hazard-gas = Gas
hazard-gas-heading = GASAUSTRITT
hazard-gas-advice = Keine Schalter betätigen, kein offenes Feuer. Alle ins Freie, dann den Gasnotdienst rufen.
hazard-co = Kohlenmonoxid
hazard-co-heading = KOHLENMONOXID
hazard-co-advice = Alle an die frische Luft, dann den Notruf wählen.
hazard-co-warning-advice = Niemanden hineinlassen, an die frische Luft gehen. Fenster öffnen und alles ausschalten, was Brennstoff verbrennt. Bei Unwohlsein ins Freie und den Notruf wählen.
hazard-electrical = Elektrofehler
hazard-electrical-heading = ELEKTROFEHLER
hazard-electrical-advice = Die Sicherung ausschalten. Bei Brandgeruch ins Freie gehen.

## A gas leak beside a graver hazard

advice-with-gas = Keine Schalter betätigen, kein offenes Feuer. { $advice }

## Sensors, and what can be wrong with them

sensor-name =
    { $sensor ->
        [message] Sensorknoten
        [temperature] Temperatursensor
        [smoke] Rauchsensor
        [humidity] Feuchtesensor
        [leakage] Fehlerstromsensor
        [voltage] Spannungssensor
        [current] Stromsensor
        [co] CO-Sensor
        [pm25] Feinstaubsensor
        [cable_temperature] Kabeltemperatursensor
        [smoke_detected] Rauchmelder
        [carbon_monoxide] CO-Melder
        [gas] Gasmelder
        [heat] Hitzemelder
       *[other] Sensor { $sensor }
    }
sensor = der { $name }
sensor-of-node = der { $name } ({ $node })
fault = { CAPITAL($fault) }.
fault-unreadable = { $sensor } sendet unverständliche Daten
fault-failed = { $sensor } ist ausgefallen
fault-awaited = { $sensor } hat seit dem Beenden seines Alarms keine normalen Werte gemeldet
fault-lost = { $sensor } hat einen gespeicherten Zustand, der nicht lesbar war
fault-missing = { $sensor } meldet sich nicht mehr
fault-stuck = { $sensor } hängt bei { $value } fest
fault-sunken = { $sensor } misst weit unter null und muss kalibriert werden
fault-pin = { $sensor } sendet nur 0 und 1. Ist das ein digitaler Pin, senden Sie true und false
fault-warming = { $sensor } misst hohe Werte und zählt erst nach dem Aufwärmen
fault-never = { $sensor } hat sich noch nie gemeldet
fault-blind = { $sensor } sendet nichts, was einen Alarm auslösen könnte
fault-fault = { $sensor } meldet eine eigene Störung
fault-tamper = { $sensor } wurde geöffnet oder vom Sockel genommen
fault-echo = { $sensor } meldet einen Alarm, vielleicht nur wegen des Einsatzes als Sirene
fault-end_of_life = { $sensor } hat das Ende seiner Lebensdauer erreicht und muss ersetzt werden
fault-offline = { $sensor } ist offline
fault-battery = die Batterie ({ $node }) ist schwach
fault-contradicted = { $sensor } misst weit mehr, als die Leistung des Zählers zulässt. Einheit oder Skalierung prüfen
late-unzeroed = { CAPITAL($sensor) } wurde nicht an sauberer Luft kalibriert und alarmiert daher spät.
late-slow = Der Sensorknoten { $node } meldet sich seltener als alle { $seconds } Sekunden und alarmiert daher spät.

## Verdicts

room-clear = Kein Anzeichen für Feuer oder Kohlenmonoxid.
room-clear-of-fire = Kein Anzeichen für Feuer.
room-clear-otherwise = Die Sensoren zeigen keine Gefahr.
alarm-closed = Der Alarm wurde beendet, und seitdem kam keine Meldung.
detector-sounding = Der { $name } schlägt Alarm.
off-scale =
    { $sensor ->
        [temperature] Die Hitze
        [co] Das Kohlenmonoxid
       *[other] Der Rauch
    } liegt über dem Messbereich des Sensors.
off-scale-lasting =
    { $sensor ->
        [temperature] Die Hitze
        [co] Das Kohlenmonoxid
       *[other] Der Rauch
    } liegt anhaltend über dem Messbereich des Sensors.
smoke-watched = Etwas Rauch, bisher zu wenig für einen Feueralarm.
smoke-harmless = Etwas Rauch, aber es sieht nicht nach einem Brand aus.
signs = { $signs ->
    [heat] , mit steigender Hitze,
    [co] , mit Kohlenmonoxid,
    [heat-co] , mit steigender Hitze und Kohlenmonoxid,
   *[none] { "" }
}
smoke-seen = Rauch von { $value } %/m{ signs }
pm25-seen = Rauch von mindestens { $value } ug/m3{ signs }
temperature-seen = Ein Anstieg um { $value } C
smoke-doubtful = { $seen } kann vom Kochen oder von einem beginnenden Brand kommen.
smoke-flaming = { $seen } deutet auf einen offenen Brand hin.
smoke-smouldering = { $seen } deutet auf einen Schwelbrand hin.
smoke-fire = { $seen } deutet auf einen Brand hin.
smoke-persisting = { $seen } kann ein Brand sein und lässt nicht nach.
smoke-thickening = { $seen } kann ein Brand sein und nimmt schnell zu.
smoke-limit = Dichter Rauch: { $value } %/m, der Grenzwert ist { $limit }.
smoke-once = Eine Messung zeigte Rauch von { $value } %/m. Die nächste wird abgewartet.
smoke-jump = Der Rauch ist sprunghaft auf { $value } %/m gestiegen.
smoke-silence = Der Sensor meldete dichten Rauch und verstummte dann. Er kann verbrannt sein.
pm25-limit = Dichter Rauch: { $value } ug/m3.
pm25-once = Eine Messung zeigte Rauch von { $value } ug/m3. Die nächste wird abgewartet.
pm25-jump = Der Rauch ist sprunghaft auf { $value } ug/m3 gestiegen.
pm25-lasting = Der Rauch liegt anhaltend über dem Messbereich des Sensors.
pm25-silence = { smoke-silence }
temperature-limit = Extreme Hitze: { $value } C, der Grenzwert ist { $limit }.
temperature-once = Eine Messung zeigte extreme Hitze ({ $value } C). Die nächste wird abgewartet.
temperature-near = Der Raum hat { $value } C, nahe am Grenzwert von { $limit }.
temperature-jump = Die Temperatur ist sprunghaft auf { $value } C gestiegen.
temperature-rise = Der Raum erwärmt sich so schnell wie bei einem Brand und hat jetzt { $value } C.
temperature-silence = Der Sensor meldete extreme Hitze und verstummte dann. Er kann verbrannt sein.
co-limit = Gefährlich viel Kohlenmonoxid: { $value } ppm.
co-once = Eine Messung zeigte { $value } ppm Kohlenmonoxid. Die nächste wird abgewartet.
co-building = Kohlenmonoxid liegt bei { $value } ppm. Fenster öffnen und alles ausschalten, was Brennstoff verbrennt.
co-silence = Der Sensor meldete gefährlich viel Kohlenmonoxid und verstummte dann.
circuit-clear = Kein Anzeichen für einen Elektrofehler.
circuit-overload = Der Stromkreis führt mehr als seinen Nennstrom. Wahrscheinliche Ursache: Überlast. Schalten Sie etwas aus.
circuit-loose-joint = Das Kabel ist heißer, als seine Last erklärt. Wahrscheinliche Ursache: eine lose Klemme. Lassen Sie es prüfen.
circuit-ageing-insulation = Der Fehlerstrom ist ungewöhnlich hoch. Wahrscheinliche Ursache: alte oder beschädigte Isolierung. Lassen Sie sie prüfen.
current-limit = Der Stromkreis ist überlastet: { $value } A bei { $limit } A Nennstrom.
leakage-limit = { $value } mA fließen zur Erde ab, der Grenzwert ist { $limit } mA.
leakage-once = { leakage-limit } Eine zweite Messung wird abgewartet.
leakage-silence = Der Sensor meldete gefährlichen Fehlerstrom und verstummte dann.
cable_temperature-limit = Das Kabel hat { $value } C, der Grenzwert ist { $limit } C.
cable_temperature-once = { cable_temperature-limit } Eine zweite Messung wird abgewartet.
cable_temperature-silence = Der Sensor meldete ein überhitztes Kabel und verstummte dann.

## Snoozing a room

smoke-snoozed = Es gibt Rauch oder Staub, aber der Raum ist pausiert. Das allein löst daher keinen frühen Alarm aus.
smoke-despite-snooze = Zum Rauch kam Hitze oder Kohlenmonoxid. Dafür gilt die Pause nicht.
answer-snoozed = { $room } ist für { $minutes } Minuten pausiert.
refused-snooze-alarm = Nicht pausiert: In { $room } ist Alarm. Wenn es sicher nicht brennt, schalten Sie ihn stumm.
refused-snooze-blind = Nicht pausiert: { $room } hat nur einen Partikelsensor, also würde sonst nichts einen Brand anzeigen. Ergänzen Sie ein Thermometer oder einen CO-Sensor.
refused-snooze-not-room = Nur ein Raum lässt sich pausieren.
refused-snooze-length = Eine Pause dauert höchstens { $minutes } Minuten.
event-snoozed = { $room } wurde durch { $who } für { $minutes } Minuten pausiert.
event-snooze-ended = Die Pause in { $room } wurde durch { $who } beendet.
event-snooze-over = Die Pause in { $room } ist abgelaufen.

## Alarms

alarm-hazards = { $first } UND { $second }
alarm-clauses = { alarm-hazards }
alarm-what = { $hazards } in { $rooms }
list-more = { $count } weitere
alarm = { $what }, { $home }. { $advice }
advice-with-address = { $advice } Adresse: { $address }.
hush-notice = { CAPITAL($who) } hat den Alarm ({ $home }) bis { $time } stummgeschaltet. Er ertönt wieder, wenn es schlimmer wird.
alarm-worse = VERSCHLIMMERT: { alarm }
alarm-still = WEITERHIN: { alarm }
alarm-unanswered = UNBEANTWORTET: { alarm }
ended-all-clear = Entwarnung für { $home }: Der Alarm wegen { $hazard } ist beendet ({ $why }).
ended-unsure = { $home }: Der Alarm wegen { $hazard } ist beendet ({ $why }), aber die Sensoren geben für { $rooms } keine Entwarnung.
closed-by-hand = beendet durch { $who }
closed-clear-air = die Luft ist seit 2 Minuten sauber
heads-up = { $hazard ->
    [electrical] Hinweis, kein Alarm, zum Stromkreis { $room }, { $home }. { $reason }
    [co] Hinweis, kein Alarm: Kohlenmonoxid steigt in { $room }, { $home }. { hazard-co-warning-advice }
    [fire] Hinweis, kein Alarm: etwas Rauch oder Hitze in { $room }, { $home }. Bitte nachsehen.
   *[other] Hinweis, kein Alarm, zu { $room }, { $home }. { $reason }
}
test-notice = PROBEALARM von Hearthwatch, { $home }. Dies ist nur ein Test: Es besteht keine Gefahr.
siren-removed = { $name } wurde geändert oder entfernt.
siren-rested = { $name } pausiert kurz, um den eigenen Melder abzufragen.

## Routine tests

test-reminder = Hearthwatch ({ $home }) wurde seit mindestens { $days ->
    [one] einem Tag
   *[other] { $days } Tagen
    } nicht getestet. Starten Sie den Test auf der Live-Seite und drücken Sie die Prüftaste an jedem Melder.
event-self-test = { $room }: Der Melder hat einen eigenen Test gemeldet.
event-sound-check = Der geplante Probealarm hat begonnen.
event-sound-check-missed = Der geplante Probealarm fiel aus, wegen eines Alarms, eines gestoppten Servers oder einer verstellten Uhr.

## Texts, calls and pushes

reply-words-ack = OK BESTÄTIGEN BESTÄTIGT BESTAETIGEN BESTAETIGT VERSTANDEN
reply-words-hush = STUMM STUMMSCHALTEN
text-answerable = { $text } Antworten Sie OK oder STUMM.
call = Hearthwatch. { $text }
call-answer-by-key = { call } Drücken Sie die 1 zum Bestätigen oder die 2 zum Stummschalten.
call-answer-by-text = { call } Zum Bestätigen senden Sie O K per SMS an diese Nummer.
text-answerable-no-hush = { $text } Antworten Sie OK.
call-answer-by-key-no-hush = { call } Drücken Sie die 1 zum Bestätigen.
push-link-no-hush = Bestätigen
push-title = { $purpose ->
    [alarm] Hearthwatch ALARM
   *[other] Hearthwatch
}
push-link = Bestätigen oder stummschalten

## Answers and refusals

who-by-text = { $name } (per SMS)
who-admin = Admin
answer-acknowledged = Bestätigt: Die Anrufe zu { $home } hören auf. Die Sirenen bleiben, wie sie sind.
answer-noted = Bestätigt: Sie erhalten keine Anrufe mehr zu { $home }, außer es wird schlimmer. Der Haushalt muss noch selbst antworten.
answer-unclear = Nicht verstanden. Antworten Sie OK, um die Anrufe zu stoppen, oder STUMM, um die Sirenen für 10 Minuten zu stoppen.
answer-unclear-no-hush = Nicht verstanden. Antworten Sie OK, wenn Sie den Alarm gesehen haben.
answer-unclear-no-alarm = Nicht verstanden, und kein Mensch liest hier mit. Zurzeit ist kein Alarm. Bei einem Alarm bestätigen Sie mit OK.
answer-which-home = Welches Zuhause? Für { $home } antworten Sie { $action ->
    [hush] STUMM
   *[ack] OK
} { $number }.
answer-testing = Alle Sirenen und Kontakte werden getestet.
hush-taken = Die Sirenen verstummen, sobald sie antworten.
hush-over = Die Stummschaltung für { $home } ist vorbei: Der Alarm wurde erneut ausgelöst.
hush-unconfirmed = Hearthwatch ({ $home }) hat das Ausschalten gesendet, aber von { $sirens } kam keine Bestätigung. Es kann dort noch heulen.
hush-no-alarm = { $home } hat keinen Alarm zum Stummschalten. Ein neuer Alarm ertönt wie gewohnt.
hush-no-siren = Die Anrufe zu { $home } pausieren. Es gibt dort keine Sirene zum Stummschalten.
hush-done = Die Sirenen ({ $home }) sind stumm. Sie ertönen wieder, wenn es schlimmer wird, oder in 10 Minuten.
refused-hush = Nicht stummgeschaltet: Die Werte in { $room } sind gefährlich. Alle ins Freie.
refused-cannot-hush = Nicht stummgeschaltet: Nur der Haushalt kann den Alarm ({ $home }) stummschalten.
refused-outdated = Nicht ausgeführt: Die Antwort galt einem früheren Alarm. Jetzt: { alarm }
refused-ended = Dieser Vorfall ist schon beendet.
refused-test = Ein Vorfall ist offen. Ein Test könnte jetzt damit verwechselt werden.
refused-mark = Nur ein Feueralarm lässt sich markieren: Die anderen Grenzwerte sind fest und lernen nichts.
refused-node-in-alarm = In diesem Raum ist Alarm. Beenden Sie zuerst den Vorfall.
refused-siren-sounding = Sie ertönt gerade. Schalten Sie erst stumm oder beenden Sie den Vorfall.

## Troubles

trouble-siren-offline = die Sirene { $name } ist nicht erreichbar
trouble-siren-refuses = die Sirene { $name } lässt sich nicht schalten
trouble-siren-check = die Sirene { $name } besteht ihre Prüfung nicht. { $why }
trouble-siren-left-on = die Sirene { $name } kann unter ihrer früheren Adresse noch an sein
trouble-bridge = Zigbee2MQTT ist offline, daher wird der Sensorknoten { $node } nicht empfangen
trouble-broker = der MQTT-Broker ist nicht erreichbar, daher werden seine Sensorknoten nicht empfangen
trouble-twilio = SMS und Anrufe sind nicht möglich. { $why }
trouble-sender = an { $name } können keine SMS gesendet werden. { $why }
trouble-phone = SMS erreichen das Telefon von { $name } nicht
trouble-opted-out = { trouble-phone }. Die Person hat sich abgemeldet und muss START an die Twilio-Nummer senden
trouble-call = { $name } kann nicht angerufen werden. { $why }
trouble-channel = { $channel ->
    [push] Push-Nachrichten
   *[other] Nachrichten per { $channel }
} erreichen { $name } nicht
trouble-database = die Datenbank des Servers ist nicht nutzbar, daher wird nichts aufgezeichnet (Alarme funktionieren weiter)

## Actions, such as a gas valve

actions-waiting = Der Alarm ({ $home }) ist beendet, aber dies wird nicht von selbst zurückgeschaltet: { $actions }. Sobald es sicher ist, setzen Sie es auf der Live-Seite zurück.
actions-waiting-no-hush = Der Alarm ({ $home }) ist beendet, aber dies bleibt geschaltet, bis der Haushalt es zurücksetzt: { $actions }.
action-held = { $name } wurde zurückgesetzt ({ $home }), bleibt aber geschaltet, weil auch ein anderer Alarm es geschaltet hat. Es schaltet zurück, sobald auch dieser zurückgesetzt ist.
trouble-action-fails = { $name } hat auf den Befehl nicht geschaltet, verlassen Sie sich nicht darauf
trouble-action-reset = { $name } hat beim Zurücksetzen nicht zurückgeschaltet
trouble-action-offline = { $name } ist nicht erreichbar und würde bei einem Alarm nicht schalten
trouble-action-check = { $name } besteht die Prüfung nicht und schaltet bei einem Alarm vielleicht nicht. { $why }
event-action = Der Alarm schaltet { $name }.
event-action-test = Ein Test durch { $who } schaltet { $name }.
event-action-reset = Das Zurücksetzen von { $name } wurde durch { $who } ausgelöst.
event-action-reset-itself = Das Zurücksetzen von { $name } wurde automatisch ausgelöst.
event-action-left = { $name } wurde geändert oder entfernt und bleibt im jetzigen Zustand.
refused-action-in-alarm = { $name } muss so bleiben, bis der Alarm beendet ist.
refused-action-gas = Bei Gasalarm wird nichts zurückgeschaltet, weil ein Schalter Funken schlagen kann.
refused-action-engaged = { $name } wurde geschaltet. Bitte zuerst zurücksetzen.
refused-siren-and-action = { $name } ({ $home }) schaltet dies bereits. Es kann nicht Sirene und Aktion zugleich sein, sonst höbe das Stummschalten die Aktion auf.
refused-opposite-action = { $name } ({ $home }) schaltet dies bereits anders, und das eine höbe das andere auf.

## Notices of troubles

trouble-sentence = { CAPITAL($trouble) }.
news-trouble = meldet eine Störung: { $trouble }.
news-recovery = hat eine Störung weniger. { event-recovery }
notice = Hearthwatch ({ $home }) { $news }
notice-continued = { $notice } Es { $news }
notice-many-troubles = Hearthwatch meldet Störungen in { $count } Ihrer Wohnungen: { $homes }.
notice-many-recoveries = Hearthwatch hat in { $count } Ihrer Wohnungen weniger Störungen: { $homes }.
notice-example = Zum Beispiel: { $notice }
notice-full = { $notice } Mehr steht auf der Live-Seite.

## What is not ready

unready-no-node = Es gibt noch keinen Sensorknoten.
unready-no-contact = Es gibt noch keinen Kontakt.
unready-no-siren = Es gibt noch keine Sirene.
unready-mqtt = MQTT ist nicht eingerichtet, daher werden seine Sensorknoten nicht empfangen: Setzen Sie HEARTHWATCH_MQTT_URL.

## The timeline

event-verdict = { $room }: { $reason }
event-clear = { $room } misst seit 2 Minuten saubere Luft.
event-acknowledged = Bestätigt durch { $who }.
event-noted = { $who } hat den Alarm gesehen. Der Haushalt muss noch antworten.
event-hushed = Stummgeschaltet durch { $who }.
event-hush-refused = { $who } wollte stummschalten, aber { $room } liegt über einem festen Grenzwert.
event-hush-not-allowed = { $who } wollte stummschalten, was nur der Haushalt kann.
event-hush-ended = Die Stummschaltung ist vorbei, die Gefahr nicht.
event-closed = Ende: { $why }.
event-escalation = Niemand hat bestätigt: Stufe { $tier } wird angerufen.
event-escalation-over = Niemand hat bestätigt, und es ist niemand mehr anzurufen.
event-outdated = Eine Antwort von { $who } galt einem früheren Alarm und ändert nichts.
event-reply-opt-out = { $name } schrieb { $body }. Das sperrt alle weiteren SMS.
event-reply-ignored = { $name } schrieb { $body }. Das ändert nichts.
event-reply-ambiguous = { $name } schrieb { $body } und wurde gefragt, für welches Zuhause.
event-test = Ein Test wurde durch { $who } gestartet.
event-recovery = Behoben: { $trouble }.
event-marked = { $was ->
    [false_alarm] Als Fehlalarm markiert
    [real_fire] Als echter Brand markiert
   *[nothing] Markierung entfernt
} durch { $who }.
event-delivery = { $delivery }: { $detail }
event-delivery-interrupted = { $delivery }: unterbrochen, neuer Versuch.
delivery-order = "{ $order ->
    [on] Ein
    [off] Aus
   *[other] { $order }
}" an { $name }
delivery-notice = { $channel ->
    [sms] SMS
    [call] Anruf
    [push] Push-Nachricht
   *[other] Nachricht per { $channel }
} an { $name }

## The pages: a home's state

page-home-empty = Noch wird nichts überwacht
page-home-empty-advice = Fügen Sie für jeden Raum einen Sensorknoten hinzu.
page-home-alarm = Gefahr: { $where }
page-home-alarm-advice = Der Alarm wurde beendet, aber die letzte Messung war nicht normal.
page-home-warning = Bitte nachsehen: { $where }
page-home-warning-advice = Das ist ein Hinweis, kein Alarm.
page-home-warning-co = Kohlenmonoxid: { $where }
page-home-unsure = Lage unklar: { $where }
page-home-unsure-advice = { $others ->
    [0] Ein Brand könnte dort unbemerkt bleiben.
   *[other] Ein Brand könnte dort unbemerkt bleiben. Die anderen Räume sind in Ordnung.
    }
page-home-not-ready = Keine Gefahr, aber nicht bereit
page-home-not-ready-advice = Kein Anzeichen für Gefahr. Unten steht, was zu tun ist.
page-home-clear = Alles in Ordnung
page-home-clear-advice = Kein Raum zeigt Gefahr, und keiner ist überfällig.
page-room-count = { $count } Räume

## The pages: a room's state

page-room-alarm = Alarm
page-room-lost = Der Sensorknoten ist inzwischen offline.
page-room-warning = Warnung
page-room-unknown = Unbekannt
page-room-clear = In Ordnung
page-room-troubled = Störung
page-room-unheard = Noch keine Meldung
page-room-unheard-reason = Von hier kam noch nie eine Meldung.
page-room-offline = Offline
page-room-offline-reason = Hier wird nichts überwacht. Prüfen Sie Strom und Netzwerk des Sensorknotens.
page-room-late = Überfällig
page-room-late-reason = Meldungen sind ausgeblieben, die letzte Messung kann veraltet sein.
page-room-clearing = Klingt ab
page-room-clearing-reason = Die Werte sind normal. Bleibt das 2 Minuten so, endet der Alarm.

## The pages: answering an alarm

page-refused-ended = Nicht ausgeführt: Dieser Alarm ist beendet.
page-refused-dangerous = Nicht stummgeschaltet: Die Werte sind gefährlich. Alle ins Freie.
page-refused-changed = Nicht ausgeführt: Der Alarm hat sich geändert. Lesen Sie ihn erneut, bevor Sie antworten.
page-acknowledge = Bestätigen
page-acknowledge-hint = Stoppt die Anrufe, nicht die Sirenen
page-unanswered = Der Haushalt hat noch nicht geantwortet.
page-acknowledge-hint-no-calls = Zeigt, dass Sie es gesehen haben
page-acknowledged = Bestätigt
page-acknowledged-by = durch { $who }
page-hush = Stummschalten
page-hush-extend = Länger stumm
page-hush-extend-hint = Ab jetzt 10 Minuten
page-hush-until = Sirenen und Anrufe sind bis { $time } stumm, außer es wird schlimmer.
page-began = Beginn vor { $span } ({ $time })
page-hush-dangerous = Nicht bei gefährlichen Werten
page-hush-hint = Stoppt die Sirenen für 10 Minuten
page-hush-again = Sendet das Ausschalten erneut
page-hush-clearing = Sirenen und Anrufe sind stumm, während die Luft aufklart.
page-link-over = Dieser Alarm ist beendet, oder der Link ist ungültig.
page-wrong-key = Diese Taste bewirkt nichts. Der Alarm ist nicht bestätigt.
page-by-link = { $name } (per Link)
page-by-key-press = { $name } (per Tastendruck)
page-by-name = { $name } (auf der Live-Seite)
page-by-household = Haushalt (auf der Live-Seite)
page-by-admin = Admin (auf der Live-Seite)

## The pages: signing in

page-other-site = Das kam von einer anderen Website. Nutzen Sie die Schaltflächen der Live-Seite.
page-wrong-code = Dieser Code ist falsch oder wurde ersetzt.
page-sign-in-first = Nicht ausgeführt. Melden Sie sich zuerst für dieses Zuhause an.
page-sign-in = Anmelden
page-sign-in-code = Anmeldecode
page-sign-in-hint = Nutzen Sie den Code Ihres Zuhauses oder das Admin-Token. Dieses Gerät bleibt dann angemeldet.
page-new-here = Neu hier? { $start }Ein Zuhause einrichten{ $end }.
page-signed-out-replaced = Sie wurden abgemeldet, weil der Code dieses Zuhauses ersetzt wurde. Fragen Sie nach dem neuen.
page-signed-out-removed = Sie wurden abgemeldet, weil dieses Zuhause aus Hearthwatch entfernt wurde.
page-signed-out-admin = Sie wurden abgemeldet, weil sich das Admin-Token geändert hat. Geben Sie das neue ein.
page-show-code = Code anzeigen

## The pages: saying who a phone is

page-who = Wer nutzt dieses Gerät?
page-who-hint = Die anderen sehen diesen Namen, wenn Sie einen Alarm bestätigen oder stummschalten.
page-who-name = Geben Sie ihm einen Namen, etwa Tablet im Flur
page-who-save = Namen speichern
page-who-skip = Nicht jetzt
page-who-unknown = Diese Person ist kein Kontakt dieses Zuhauses mehr. Wählen Sie neu.
page-who-change = Namen angeben

## The pages: inviting another phone

page-invite = Weiteres Telefon anmelden
page-invite-scan = Richten Sie die Kamera des anderen Telefons hierauf, oder öffnen Sie { $address } und geben Sie den Code ein.
page-invite-trust = Wer diesen Code hat, kann das Zuhause sehen und seine Alarme stummschalten, unter jedem Namen. Fügen Sie Nachbarn lieber als Kontakt hinzu.
page-invite-local = Diese Adresse geht nur auf dem Rechner, auf dem Hearthwatch läuft. Für ein Telefon öffnen Sie diese Seite über seine Adresse in Ihrem Netzwerk.
page-invite-picture = QR-Code, der ein Telefon anmeldet
page-invite-hidden = Der Code dieses Zuhauses wird nicht gespeichert. Nur ein damit angemeldetes Telefon kann ihn zeigen.
page-invite-none = Dieses Zuhause hat noch keinen Anmeldecode.
page-invite-replaces = Ein neuer Code meldet alle Telefone und Tablets ab, die den alten nutzen.
page-invite-make = Neuen Code erzeugen
page-invite-changed = Nicht ausgeführt: Der Code dieses Zuhauses hat sich inzwischen geändert.

## The pages: what went wrong

page-problem = Das hat nicht geklappt
page-problem-address = Diese Seite gibt es nicht. Vielleicht war der Link unvollständig.
page-problem-button = Nicht ausgeführt: Diese Adresse geht nur über eine Schaltfläche der Live-Seite.
page-problem-request = Nicht ausgeführt: Ein Teil der Adresse oder des Formulars fehlt oder ist falsch.
page-problem-database = Die Datenbank ist nicht verfügbar. Versuchen Sie es gleich noch einmal.
page-problem-server = In Hearthwatch ist etwas schiefgegangen. Sehen Sie auf die Live-Seite, bevor Sie es erneut versuchen.

## The pages: headings and links

page-address = Adresse: { $address }
page-link-title = Kein Alarm unter diesem Link
page-link-later = Das heißt nicht, dass alles in Ordnung ist: Diese Seite zeigt keinen späteren Alarm.
page-open = Live-Seite öffnen
page-live = Live
page-disclaimer = Hearthwatch ergänzt zertifizierte Rauchwarnmelder. Es ersetzt sie nicht.
page-all-homes = Alle Wohnungen
page-set-up = Einrichten
page-sign-out = Abmelden
page-all-homes-alarm = ALARM · { page-all-homes }
page-alarms = { $count ->
    [one] ALARM in { $count } Wohnung
   *[other] ALARM in { $count } Wohnungen
    }
page-no-homes = Hier gibt es noch kein Zuhause. { $start }Jetzt einrichten{ $end }.
page-pages = Seiten
page-previous = Zurück
page-next = Weiter
page-alarm-elsewhere = ALARM in einer anderen Wohnung. Alle Wohnungen ansehen.
page-rooms = Räume
page-not-ready = Nicht bereit
page-timeline = Verlauf
page-timeline-unavailable = Der Verlauf fehlt, bis die Datenbank wieder läuft.
page-timeline-empty = Bisher ist nichts passiert.
page-sends = Sirenen, Nachrichten und Anrufe
page-heard = Gemeldet vor { $span }
page-mark = Was war dieser Alarm ({ $time })?
page-mark-false_alarm = Ein Fehlalarm
page-mark-real_fire = Ein echter Brand
page-mark-learn = Die Markierung allein ändert nichts. Um aus einem Fehlalarm zu lernen, führen Sie auf dem Server aus:

## The pages: the live page's other buttons

page-close = Diesen Vorfall beenden
page-close-hint = Die Sirenen stoppen, und alle werden benachrichtigt. Wird weiter Gefahr gemeldet, beginnt ein neuer Alarm.
page-close-confirm = Jetzt beenden
page-sound = Alarmton auf diesem Gerät
page-sound-blocked = Tippen Sie hier, um Ton zu erlauben. Bis dahin hält der Browser diese Seite stumm.
page-sound-hint = Lassen Sie diese Seite offen, den Bildschirm an und den Ton laut.
page-snooze = { $hours } Std. pausieren
page-snooze-hint = Eine Pause ist für erwarteten Rauch. Hitze, Kohlenmonoxid, Gas und dichter Rauch lösen weiter Alarm aus.
page-snooze-end = Pause beenden
page-snoozed = { $room } ist bis { $time } pausiert.
page-engaged = Durch einen Alarm geschaltet, wartet auf das Zurücksetzen
page-reset = Zurücksetzen
page-reset-hint = Erst zurücksetzen, wenn die Ursache gefunden und beseitigt ist.
page-upkeep = Tests und Wartung
page-test = Sirenen und Telefone testen
page-test-hint = Jede Sirene ertönt 3 Sekunden, und jeder Kontakt erhält eine Nachricht.
page-test-results = Letzter Test ({ $time })
page-test-status = { $status ->
    [taken] Gesendet
    [delivered] Bestätigt
    [sent] Gesendet, aber nicht bestätigt
    [failed] Fehlgeschlagen
    [not_set_up] Nicht eingerichtet
    [cancelled] Nicht gesendet
   *[pending] Noch nicht angekommen
    }
page-last-tested = Zuletzt getestet
page-never-tested = Nie
page-clean-air = { $room } kalibrieren
page-clean-air-hint = Lüften Sie zuerst. Was der Sensor jetzt misst, gilt dann als saubere Luft.
page-past-alarms = Frühere Alarme
page-incident = Ganzes Protokoll
page-earlier = Früher
page-latest = Zurück zum Neuesten
page-logbook = Betriebsbuch
page-said-calibrated = Kalibriert: Dieser Messwert gilt jetzt als saubere Luft.
page-said-not-calibrated = Nicht kalibriert. Der Sensor muss aufgewärmt sein, sich melden und in sauberer Luft stehen.
page-said-not-snoozed = Nicht ausgeführt: Dieser Raum lässt sich jetzt nicht pausieren.
page-said-not-reset = Nicht ausgeführt: Solange die Gefahr besteht, ist kein Zurücksetzen möglich.
page-said-not-tested = { refused-test }
page-said-not-marked = { refused-mark }
page-said-not-closed = { page-refused-changed }
page-said-not-allowed = Nicht ausgeführt: Dieses Telefon darf das nicht.
page-said-no-database = Nicht gespeichert, weil die Datenbank nicht verfügbar ist. Versuchen Sie es später erneut.
event-calibrated = { $room } wurde durch { $who } an sauberer Luft kalibriert.

## The pages: charts and values

page-charts = Letzte Messwerte: { $room }
page-charts-rooms = Raum für die Diagramme
page-charts-key = Durchgezogene Linien sind gemessen, gepunktete vorhergesagt.
page-charts-no-script = Die Diagramme brauchen JavaScript.
page-value = { $sensor ->
    [humidity] Luftfeuchte { $value } { $unit }
    [smoke] Rauch { $value } { $unit }
    [co] CO { $value } { $unit }
    [leakage] Fehlerstrom { $value } { $unit }
    [cable_temperature] Kabel { $value } { $unit }
   *[other] { $value } { $unit }
    }
page-chart = { $sensor ->
    [temperature] Temperatur
    [smoke] Rauch
    [humidity] Luftfeuchte
    [leakage] Fehlerstrom
    [voltage] Spannung
    [current] Strom
    [co] Kohlenmonoxid
    [pm25] Feinstaub
    [cable_temperature] Kabel
   *[other] { CAPITAL($sensor) }
}
page-chart-room = P(Brand)
page-chart-circuit = P(Fehler)
page-line-limit = Grenzwert { $value }
page-line-warning = Warnung { $value }
page-line-unsure = unklar { $value }
page-line-fire = Brand { $value }
page-line-rated = Nennwert { $value }
page-line-nominal = Sollwert { $value }

## The pages: what their scripts say

page-script-lost = Seit { $time } keine Verbindung zum Server. Diese Seite ist veraltet.
page-script-lost-title = Keine Verbindung
page-script-unknown = { page-room-unknown }
page-script-unanswered = Der Server hat nicht geantwortet, vielleicht hat es nicht geklappt. Versuchen Sie es erneut.
page-script-no-charts = Die Diagramme sind gerade nicht verfügbar.
page-script-range = Von { $low } bis { $high } { $unit }; { $lines }
page-script-no-range = Keine Messwerte; { $lines }

## The logbook

event-trouble-removed = Das Betroffene wurde entfernt oder ersetzt: { $trouble }.
logbook-title = Betriebsbuch
logbook-period = Vom { $since } bis { $until }
logbook-open-since = Begann am { $since } und ist nicht beendet.
logbook-zone = Die Zeiten gelten in der Zone { $zone }.
logbook-server-zone = Die Zeiten gelten in der Zone des Servers.
logbook-since = Von
logbook-until = Bis
logbook-show = Anzeigen
logbook-download = CSV herunterladen
logbook-incidents = Vorfälle
logbook-troubles = Störungen
logbook-tests = Tests
logbook-none = Keine.
logbook-open = Noch nicht beendet.
logbook-real_fire = Als echter Brand markiert.
logbook-false_alarm = Als Fehlalarm markiert.
logbook-ended-at = Ende: { $time }
logbook-mended = Behoben.
logbook-not-mended = Nicht behoben.
logbook-removed = Entfernt oder ersetzt.
logbook-result = { $status ->
    [taken] Gesendet.
    [delivered] Angekommen.
    [sent] Gesendet, aber nicht bestätigt. { $detail }
    [failed] FEHLGESCHLAGEN. { $detail }
    [not_set_up] NICHT GESENDET. { $detail }
    [cancelled] Abgebrochen. { $detail }
   *[pending] Wird noch versucht. { $detail }
}
logbook-reference = Von Hearthwatch erfasst als { $id }.
logbook-range = { $low } bis { $high } { $unit }
logbook-curves-key = Die gestrichelte Linie ist der Beginn des Alarms.
logbook-no-curves = Keine Kurven: Für diesen Raum sind keine Messwerte gespeichert.
logbook-not-found = Diesen Eintrag gibt es in keinem Zuhause, für das Sie angemeldet sind.
logbook-bad-period = Wählen Sie zwei Tage, den früheren zuerst.
logbook-unavailable = Das Betriebsbuch fehlt, bis die Datenbank wieder läuft.

## The pages: times

page-time = { $day }.{ $month }. { $clock } UTC
page-seconds = { $count } s
page-minutes = { $count } Min.
page-hours = { $count } Std.
page-days = { $count } Tg.

## Home Assistant

trouble-home-assistant = Home Assistant ist nicht erreichbar, daher werden seine Sensorknoten nicht empfangen
trouble-entity-missing = der Sensorknoten { $node } folgt { $entity }, das es in Home Assistant nicht gibt
trouble-entity-own = der Sensorknoten { $node } ignoriert { $entity }, das von Hearthwatch selbst stammt
trouble-entity-meaning = der Sensorknoten { $node } kann { $entity } wegen der Geräteklasse oder Einheit nicht nutzen
unready-home-assistant = Home Assistant ist nicht eingerichtet, daher werden seine Sensorknoten nicht empfangen: Setzen Sie HEARTHWATCH_HOME_ASSISTANT_URL und HEARTHWATCH_HOME_ASSISTANT_TOKEN.
