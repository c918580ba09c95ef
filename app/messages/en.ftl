### Every sentence that a household sees or hears. In English, keep what is texted to ASCII, so that it stays GSM-7.

list = { $first } and { $last }
list-separator = { ", " }
sentence-separator = { " " }

# The `language` and `voice` of Twilio's <Say>. Empty ones leave the choice to the Twilio account.
call-language = { "" }
call-voice = { "" }

## Hazards. Each has a name, a heading and advice.

hazard-fire = fire
hazard-fire-heading = FIRE
hazard-fire-advice = Get everyone out, then call the fire service.
hazard-gas = gas
hazard-gas-heading = GAS LEAK
hazard-gas-advice = Touch no switch and light no flame. Get everyone out, then call the gas emergency number.
hazard-co = carbon monoxide
hazard-co-heading = CARBON MONOXIDE
hazard-co-advice = Get everyone into fresh air, then call emergency services.
hazard-co-warning-advice = Keep people out of there and in fresh air. Open windows, and turn off anything that burns fuel. If anyone feels ill, get out and call emergency services.
hazard-electrical = electrical fault
hazard-electrical-heading = ELECTRICAL FAULT
hazard-electrical-advice = Switch off its breaker. If you smell burning, get out.

## A gas leak beside a graver hazard

advice-with-gas = Touch no switch and light no flame. { $advice }

## Sensors, and what can be wrong with them

sensor-name =
    { $sensor ->
        [message] node
        [co] CO sensor
        [pm25] particle sensor
        [cable_temperature] cable temperature sensor
        [smoke_detected] smoke detector
        [carbon_monoxide] CO detector
        [gas] gas detector
        [heat] heat detector
       *[other] { $sensor } sensor
    }
sensor = the { $name }
sensor-of-node = the { $node } { $name }
fault = { CAPITAL($fault) }.
fault-unreadable = { $sensor } sends something that is not understood
fault-failed = { $sensor } has failed
fault-awaited = { $sensor } has not read clean since its alarm was closed
fault-lost = what was remembered of { $sensor } could not be read
fault-missing = { $sensor } has stopped reporting
fault-stuck = { $sensor } is stuck at { $value }
fault-sunken = { $sensor } reads far below zero, and needs calibrating
fault-pin = { $sensor } sends only 0 and 1. If that is a digital pin, send true and false
fault-warming = { $sensor } reads high, and is not believed until it has warmed up
fault-never = { $sensor } has never reported
fault-blind = { $sensor } sends nothing that could raise an alarm
fault-fault = { $sensor } reports a fault of its own
fault-tamper = { $sensor } has been opened or taken off its base
fault-echo = { $sensor } reports an alarm, which may only be because it is being used as a siren
fault-end_of_life = { $sensor } has reached the end of its life, and must be replaced
fault-offline = { $sensor } is offline
fault-battery = the { $node } battery is low
fault-contradicted = { $sensor } reads far more than the meter's own power allows. Check its unit or scale
late-unzeroed = { CAPITAL($sensor) } has not been shown clean air, so it alarms late.
late-slow = The { $node } node reports less often than every { $seconds } seconds, so it alarms late.

## Verdicts

room-clear = No sign of fire or carbon monoxide.
room-clear-of-fire = No sign of fire.
room-clear-otherwise = Its sensors show no danger.
alarm-closed = Its alarm was closed, and it has not reported since.
detector-sounding = The { $name } is sounding.
off-scale =
    { $sensor ->
        [temperature] Heat
        [co] Carbon monoxide
       *[other] Smoke
    } is above what the sensor can measure.
off-scale-lasting =
    { $sensor ->
        [temperature] Heat
        [co] Carbon monoxide
       *[other] Smoke
    } has stayed above what the sensor can measure.
smoke-watched = Some smoke, too little to call a fire so far.
smoke-harmless = Some smoke, but it does not look like a fire.
signs = { $signs ->
    [heat] , with rising heat,
    [co] , with carbon monoxide,
    [heat-co] , with rising heat and carbon monoxide,
   *[none] { "" }
}
smoke-seen = Smoke at { $value } %/m{ signs }
pm25-seen = Smoke at { $value } ug/m3 or more{ signs }
temperature-seen = A rise of { $value } C
smoke-doubtful = { $seen } could be cooking or the start of a fire.
smoke-flaming = { $seen } looks like a flaming fire.
smoke-smouldering = { $seen } looks like a smouldering fire.
smoke-fire = { $seen } looks like a fire.
smoke-persisting = { $seen } may be a fire and is not clearing.
smoke-thickening = { $seen } may be a fire and is thickening fast.
smoke-limit = Thick smoke: { $value } %/m, and the limit is { $limit }.
smoke-once = One reading showed smoke at { $value } %/m. Waiting for the next.
smoke-jump = Smoke has jumped to { $value } %/m.
smoke-silence = The sensor reported thick smoke and then fell silent. It may have burned.
pm25-limit = Thick smoke: { $value } ug/m3.
pm25-once = One reading showed smoke at { $value } ug/m3. Waiting for the next.
pm25-jump = Smoke has jumped to { $value } ug/m3.
pm25-lasting = Smoke has stayed above what the sensor can measure.
pm25-silence = { smoke-silence }
temperature-limit = Extreme heat: { $value } C, and the limit is { $limit }.
temperature-once = One reading showed extreme heat ({ $value } C). Waiting for the next.
temperature-near = The room is at { $value } C, close to the limit of { $limit }.
temperature-jump = The temperature has jumped to { $value } C.
temperature-rise = The room is heating up as fast as in a fire, and is now at { $value } C.
temperature-silence = The sensor reported extreme heat and then fell silent. It may have burned.
co-limit = Dangerous carbon monoxide: { $value } ppm.
co-once = One reading showed carbon monoxide at { $value } ppm. Waiting for the next.
co-building = Carbon monoxide is at { $value } ppm. Open a window and turn off anything that burns fuel.
co-silence = The sensor reported dangerous carbon monoxide and then fell silent.
circuit-clear = No sign of an electrical fault.
circuit-overload = The circuit has been carrying more than its rating. Likely cause: an overload. Switch something off.
circuit-loose-joint = The cable is hotter than its load explains. Likely cause: a loose joint. Have it checked.
circuit-ageing-insulation = Leakage current is unusually high. Likely cause: ageing or damaged insulation. Have it checked.
current-limit = The circuit is overloaded: { $value } A on a rating of { $limit } A.
leakage-limit = { $value } mA is leaking to earth, and the limit is { $limit } mA.
leakage-once = { leakage-limit } Waiting for a second reading.
leakage-silence = The sensor reported dangerous leakage current and then fell silent.
cable_temperature-limit = The cable is at { $value } C, and the limit is { $limit } C.
cable_temperature-once = { cable_temperature-limit } Waiting for a second reading.
cable_temperature-silence = The sensor reported an overheating cable and then fell silent.

## Snoozing a room

smoke-snoozed = There is smoke or dust, and the room is snoozed, so that alone raises no early alarm.
smoke-despite-snooze = Smoke has come with heat or carbon monoxide, which a snooze does not cover.
answer-snoozed = { $room } is snoozed for { $minutes } minutes.
refused-snooze-alarm = Not snoozed: { $room } is in alarm. If you are sure that there is no fire, hush it.
refused-snooze-blind = Not snoozed: { $room } has only a particle sensor, so nothing else would show a fire. Add a thermometer or a CO sensor.
refused-snooze-not-room = Only a room can be snoozed.
refused-snooze-length = A snooze lasts at most { $minutes } minutes.
event-snoozed = { $room } was snoozed for { $minutes } minutes by { $who }.
event-snooze-ended = The snooze in { $room } was ended by { $who }.
event-snooze-over = The snooze in { $room } has run out.

## Alarms

alarm-hazards = { $first } AND { $second }
alarm-clauses = { alarm-hazards }
alarm-what = { $hazards } in { $rooms }
list-more = { $count } more
alarm = { $what } at { $home }. { $advice }
advice-with-address = { $advice } Address: { $address }.
hush-notice = { CAPITAL($who) } silenced the alarm at { $home } until { $time }. It sounds again if it gets worse.
alarm-worse = WORSE: { alarm }
alarm-still = STILL: { alarm }
alarm-unanswered = UNANSWERED: { alarm }
ended-all-clear = All clear at { $home }: the { $hazard } alarm has ended ({ $why }).
ended-unsure = The { $hazard } alarm at { $home } has ended ({ $why }), but the sensors have not shown { $rooms } to be safe.
closed-by-hand = closed by { $who }
closed-clear-air = the air has been clear for 2 minutes
heads-up = { $hazard ->
    [electrical] Heads-up, not an alarm, about the circuit { $room } at { $home }. { $reason }
    [co] Heads-up, not an alarm: carbon monoxide is building up in { $room } at { $home }. { hazard-co-warning-advice }
    [fire] Heads-up, not an alarm: there is some smoke or heat in { $room } at { $home }. Please take a look.
   *[other] Heads-up, not an alarm, about { $room } at { $home }. { $reason }
}
test-notice = TEST from Hearthwatch at { $home }. This is only a test: there is no danger.
siren-removed = { $name } was changed or removed.
siren-rested = { $name } is paused for a moment, to hear what its own detector says.

## Routine tests

test-reminder = Hearthwatch at { $home } has had no test for { $days ->
    [one] a day
   *[other] { $days } days
    } or more. Press Test on the live page, and the test button on each detector.
event-self-test = { $room }: the detector reported a test of its own.
event-sound-check = The scheduled sound check started.
event-sound-check-missed = The scheduled sound check was left out, because of an alarm, a stopped server or a changed clock.

## Texts, calls and pushes
## A reply word is never STOP, CANCEL, END or QUIT: Twilio takes those as opting out of every later text.

reply-words-ack = ACK ACKNOWLEDGE OK
reply-words-hush = HUSH
text-answerable = { $text } Reply ACK or HUSH.
call = Hearthwatch. { $text }
call-answer-by-key = { call } Press 1 to acknowledge, or 2 to hush.
call-answer-by-text = { call } To acknowledge, text O K to this number.
text-answerable-no-hush = { $text } Reply ACK.
call-answer-by-key-no-hush = { call } Press 1 to acknowledge.
push-link-no-hush = Acknowledge
push-title = { $purpose ->
    [alarm] Hearthwatch ALARM
   *[other] Hearthwatch
}
push-link = Acknowledge or hush

## Answers and refusals

who-by-text = { $name } (by text)
who-admin = an admin
answer-acknowledged = Acknowledged: the calls about { $home } stop. The sirens stay as they are.
answer-noted = Acknowledged: you get no more calls about { $home } unless it gets worse. The household must still answer for itself.
answer-unclear = That was not understood. Reply ACK to stop the calls, or HUSH to stop the sirens for 10 minutes.
answer-unclear-no-hush = That was not understood. Reply ACK to say that you have seen the alarm.
answer-unclear-no-alarm = That was not understood, and no person reads this number. There is no alarm now. During one, reply ACK to acknowledge it.
answer-which-home = Which of your homes? For { $home }, reply { $action ->
    [hush] HUSH
   *[ack] ACK
} { $number }.
answer-testing = Testing every siren and contact.
hush-taken = The sirens are hushed as soon as they answer.
hush-over = The hush at { $home } is over: the alarm was raised again.
hush-unconfirmed = Hearthwatch at { $home } sent the stop, but { $sirens } did not confirm it and may still be sounding.
hush-no-alarm = There is no alarm to hush at { $home }. A new alarm will sound as usual.
hush-no-siren = The calls about { $home } are on hold. It has no siren to hush.
hush-done = The sirens at { $home } are hushed. They sound again if it gets worse, or in 10 minutes.
refused-hush = Not hushed: { $room } is at a dangerous level. Get everyone out.
refused-cannot-hush = Not hushed: only the household can hush the alarm at { $home }.
refused-outdated = Nothing was done: that answer was to an earlier alarm. Now: { alarm }
refused-ended = This incident has already ended.
refused-test = An incident is open. A test now could be mistaken for it.
refused-mark = Only a fire alarm can be marked: the other limits are fixed, and learn nothing.
refused-node-in-alarm = Its room is in alarm. Close the incident first.
refused-siren-sounding = It is sounding. Hush or close the incident first.

## Troubles. Each is a clause, with no capital and no full stop.

trouble-siren-offline = the siren { $name } cannot be reached
trouble-siren-refuses = the siren { $name } cannot be switched
trouble-siren-check = the siren { $name } fails its check. { $why }
trouble-siren-left-on = the siren { $name } may still be on at its former address
trouble-bridge = Zigbee2MQTT is offline, so the { $node } node cannot be heard
trouble-broker = the MQTT broker cannot be reached, so its nodes cannot be heard
trouble-twilio = no text or call can go out. { $why }
trouble-sender = texts cannot be sent to { $name }. { $why }
trouble-phone = texts do not reach the phone of { $name }
trouble-opted-out = { trouble-phone }, who opted out and must text START to the Twilio number
trouble-call = { $name } cannot be called. { $why }
trouble-channel = { $channel ->
    [push] pushes
   *[other] messages by { $channel }
} do not reach { $name }
trouble-database = the server's database cannot be used, so nothing is recorded (alarms still work)

## Actions, such as a gas valve. Their troubles are clauses too.

actions-waiting = The alarm at { $home } has ended, but this is not switched back by itself: { $actions }. Once it is safe, reset it on the live page.
actions-waiting-no-hush = The alarm at { $home } has ended, but this stays switched until the household resets it: { $actions }.
action-held = { $name } was reset at { $home }, but stays as it is, because another alarm switched it too. It goes back once that is reset as well.
trouble-action-fails = { $name } did not switch when it was told to, so do not count on it
trouble-action-reset = { $name } did not switch back when it was reset
trouble-action-offline = { $name } cannot be reached, so an alarm could not switch it
trouble-action-check = { $name } fails its check, so an alarm may not switch it. { $why }
event-action = The alarm is switching { $name }.
event-action-test = A test by { $who } is switching { $name }.
event-action-reset = A reset of { $name } was ordered by { $who }.
event-action-reset-itself = A reset of { $name } was ordered automatically.
event-action-left = { $name } was changed or removed, and is left as it is.
refused-action-in-alarm = { $name } must stay as it is until the alarm has ended.
refused-action-gas = Nothing is switched back during a gas alarm, because a switch can spark.
refused-action-engaged = { $name } has been switched. Reset it first.
refused-siren-and-action = { $name } at { $home } already switches this. It cannot be both a siren and an action, or a hush would undo the action.
refused-opposite-action = { $name } at { $home } already switches this in another way, and one would undo the other.

## Notices of troubles

trouble-sentence = { $trouble }.
news-trouble = needs attention: { $trouble }.
news-recovery = has one problem fewer. { event-recovery }
notice = Hearthwatch at { $home } { $news }
notice-continued = { $notice } It { $news }
notice-many-troubles = Hearthwatch needs attention at { $count } of your homes: { $homes }.
notice-many-recoveries = Hearthwatch has fewer problems at { $count } of your homes: { $homes }.
notice-example = For example: { $notice }
notice-full = { $notice } The live page has more.

## What is not ready

unready-no-node = There is no node yet.
unready-no-contact = There is no contact yet.
unready-no-siren = There is no siren yet.
unready-mqtt = MQTT is not set up, so the nodes that use it are not heard: set HEARTHWATCH_MQTT_URL.

## The timeline

event-verdict = { $room }: { $reason }
event-clear = { $room } has read clear air for 2 minutes.
event-acknowledged = Acknowledged by { $who }.
event-noted = { $who } has seen the alarm. The household must still answer.
event-hushed = Hushed by { $who }.
event-hush-refused = { $who } asked to hush, but { $room } is past a fixed limit.
event-hush-not-allowed = { $who } asked to hush, which only the household can do.
event-hush-ended = The hush is over, and the danger is not.
event-closed = Ended: { $why }.
event-escalation = Nobody has acknowledged: calling tier { $tier }.
event-escalation-over = Nobody has acknowledged, and there is nobody left to call.
event-outdated = An answer from { $who } was to an earlier alarm, and changes nothing.
event-reply-opt-out = { $name } texted { $body }, which blocks every later text.
event-reply-ignored = { $name } texted { $body }, which changes nothing.
event-reply-ambiguous = { $name } texted { $body }, and was asked for which home.
event-test = A test was started by { $who }.
event-recovery = Solved: { $trouble }.
event-marked = { $was ->
    [false_alarm] Marked as a false alarm
    [real_fire] Marked as a real fire
   *[nothing] Unmarked
} by { $who }.
event-delivery = { $delivery }: { $detail }
event-delivery-interrupted = { $delivery }: interrupted, trying again.
delivery-order = "{ $order }" to { $name }
delivery-notice = { $channel ->
    [sms] Text
    [call] Call
    [push] Push
   *[other] Message by { $channel }
} to { $name }

## The pages: a home's state

page-home-empty = Nothing is watched yet
page-home-empty-advice = Add a sensor node for each room.
page-home-alarm = Danger in { $where }
page-home-alarm-advice = The alarm was closed, but the last reading was not clear.
page-home-warning = Take a look in { $where }
page-home-warning-advice = This is a heads-up, not an alarm.
page-home-warning-co = Carbon monoxide in { $where }
page-home-unsure = Not sure about { $where }
page-home-unsure-advice = { $others ->
    [0] A fire there could be missed.
   *[other] A fire there could be missed. The other rooms are clear.
    }
page-home-not-ready = Clear, but not ready
page-home-not-ready-advice = No sign of danger. See below for what needs attention.
page-home-clear = All clear
page-home-clear-advice = No room shows danger, and none is overdue.
page-room-count = { $count } rooms

## The pages: a room's state

page-room-alarm = Alarm
page-room-lost = The node has since gone offline.
page-room-warning = Warning
page-room-unknown = Unknown
page-room-clear = Clear
page-room-troubled = Needs attention
page-room-unheard = No report yet
page-room-unheard-reason = It has never been heard.
page-room-offline = Offline
page-room-offline-reason = Nothing is watching it. Check the node's power and network.
page-room-late = Late
page-room-late-reason = It has missed its reports, so its last reading may be out of date.
page-room-clearing = Clearing
page-room-clearing-reason = It reads clear. The alarm ends if it stays so for 2 minutes.

## The pages: answering an alarm

page-refused-ended = Nothing was done: that alarm has ended.
page-refused-dangerous = Not hushed: the level is dangerous. Get everyone out.
page-refused-changed = Nothing was done: the alarm has changed. Read it again before you answer.
page-acknowledge = Acknowledge
page-acknowledge-hint = Stops the calls, not the sirens
page-unanswered = The household has not answered yet.
page-acknowledge-hint-no-calls = Shows that you have seen it
page-acknowledged = Acknowledged
page-acknowledged-by = by { $who }
page-hush = Hush
page-hush-extend = Extend the hush
page-hush-extend-hint = To 10 minutes from now
page-hush-until = Sirens and calls are hushed until { $time }, unless it gets worse.
page-began = Began { $span } ago, at { $time }
page-hush-dangerous = Not while the level is dangerous
page-hush-hint = Stops the sirens for 10 minutes
page-hush-again = Sends the stop again
page-hush-clearing = Sirens and calls are hushed while the air clears.
page-link-over = This alarm has ended, or the link is not valid.
page-wrong-key = That key does nothing. The alarm is not acknowledged.
page-by-link = { $name } (by link)
page-by-key-press = { $name } (by key press)
page-by-name = { $name } (on the live page)
page-by-household = the household (on the live page)
page-by-admin = an admin (on the live page)

## The pages: signing in

page-other-site = This came from another site. Use the buttons on the live page.
page-wrong-code = That code is not right, or it has been replaced.
page-sign-in-first = Nothing was done. Sign in to this home first.
page-sign-in = Sign in
page-sign-in-code = Sign-in code
page-sign-in-hint = Use your home's code, or the admin token. This device then stays signed in.
page-new-here = New here? { $start }Set up a home{ $end }.
page-signed-out-replaced = You were signed out because this home's code was replaced. Ask for the new one.
page-signed-out-removed = You were signed out because this home was removed from Hearthwatch.
page-signed-out-admin = You were signed out because the admin token changed. Enter the new one.
page-show-code = Show the code

## The pages: saying who a phone is

page-who = Who uses this device?
page-who-hint = The others see this name when you acknowledge or hush an alarm.
page-who-name = Give it a name, such as Hall tablet
page-who-save = Save the name
page-who-skip = Not now
page-who-unknown = That person is no longer a contact of this home. Choose again.
page-who-change = Say who you are

## The pages: inviting another phone

page-invite = Sign in another phone
page-invite-scan = Point the other phone's camera at this, or open { $address } and type the code.
page-invite-trust = Whoever has this code can see the home and hush its alarms, under any name. Add a neighbour as a contact instead.
page-invite-local = This address works only on the computer that runs Hearthwatch. For a phone, open this page by that computer's address on your network.
page-invite-picture = QR code that signs a phone in
page-invite-hidden = This home's code is not stored, so only a phone that signed in with it can show it.
page-invite-none = This home has no sign-in code yet.
page-invite-replaces = A new code signs out every phone and tablet that uses the old one.
page-invite-make = Make a new code
page-invite-changed = Nothing was done: this home's code has changed since that page was shown.

## The pages: what went wrong

page-problem = That did not work
page-problem-address = There is no such page. If you followed a link, it may have been cut short.
page-problem-button = Nothing was done: this address works only from a button on the live page.
page-problem-request = Nothing was done: part of that address or form is missing or wrong.
page-problem-database = The database is unavailable. Try again in a moment.
page-problem-server = Something went wrong in Hearthwatch. Look at the live page before you try again.

## The pages: headings and links. $start and $end enclose a link.

page-address = Address: { $address }
page-link-title = No alarm at this link
page-link-later = That does not mean that all is well: this page does not show a later alarm.
page-open = Open the live page
page-live = Live
page-disclaimer = Hearthwatch adds to certified smoke alarms. It does not replace them.
page-all-homes = All homes
page-set-up = Set up
page-sign-out = Sign out
page-all-homes-alarm = ALARM · { page-all-homes }
page-alarms = { $count ->
    [one] ALARM in { $count } home
   *[other] ALARM in { $count } homes
    }
page-no-homes = There is no home here yet. { $start }Set one up{ $end }.
page-pages = Pages
page-previous = Previous
page-next = Next
page-alarm-elsewhere = ALARM in another home. See all homes.
page-rooms = Rooms
page-not-ready = Not ready
page-timeline = Timeline
page-timeline-unavailable = The timeline is unavailable until the database is back.
page-timeline-empty = Nothing has happened yet.
page-sends = Sirens, messages and calls
page-heard = Heard { $span } ago
page-mark = What was the alarm of { $time }?
page-mark-false_alarm = A false alarm
page-mark-real_fire = A real fire
page-mark-learn = A mark alone changes nothing. To learn from a false alarm, run this on the server:

## The pages: the live page's other buttons

page-close = Close this incident
page-close-hint = The sirens stop and everyone is told. If danger is still reported, a new alarm starts.
page-close-confirm = Close it now
page-sound = Sound alarms on this device
page-sound-blocked = Tap here to allow sound. Until then, the browser keeps this page silent.
page-sound-hint = Keep this page open, the screen on and the volume up.
page-snooze = Snooze for { $hours } h
page-snooze-hint = A snooze is for smoke that you expect. Heat, carbon monoxide, gas and thick smoke still raise the alarm.
page-snooze-end = End the snooze
page-snoozed = { $room } is snoozed until { $time }.
page-engaged = Switched by an alarm, and waiting for a reset
page-reset = Reset
page-reset-hint = Reset it only once the cause has been found and made safe.
page-upkeep = Tests and upkeep
page-test = Test sirens and phones
page-test-hint = Each siren sounds for 3 seconds, and each contact gets a message.
page-test-results = The test of { $time }
page-test-status = { $status ->
    [taken] Sent
    [delivered] Confirmed
    [sent] Sent, but not confirmed
    [failed] Failed
    [not_set_up] Not set up
    [cancelled] Not sent
   *[pending] Not through yet
    }
page-last-tested = Last tested
page-never-tested = Never
page-clean-air = Calibrate { $room }
page-clean-air-hint = Air the room first. What its sensor reads now will count as clean air.
page-past-alarms = Past alarms
page-incident = Full record
page-earlier = Earlier
page-latest = Back to the latest
page-logbook = Logbook
page-said-calibrated = Calibrated: that reading now counts as clean air.
page-said-not-calibrated = Not calibrated. The sensor must be warmed up, reporting, and in clean air.
page-said-not-snoozed = Nothing was done: that room cannot be snoozed now.
page-said-not-reset = Nothing was done: it cannot be reset while the danger lasts.
page-said-not-tested = { refused-test }
page-said-not-marked = { refused-mark }
page-said-not-closed = { page-refused-changed }
page-said-not-allowed = Nothing was done: this phone is not allowed to do that.
page-said-no-database = That was not saved, because the database is unavailable. Try again later.
event-calibrated = { $room } was calibrated in clean air by { $who }.

## The pages: charts and values. A sensor has a title, and may have a label for its value.

page-charts = Latest readings in { $room }
page-charts-rooms = Room to chart
page-charts-key = Solid lines are measured, and dotted ones predicted.
page-charts-no-script = The charts need JavaScript.
page-value = { $sensor ->
    [humidity] Humidity { $value } { $unit }
    [smoke] Smoke { $value } { $unit }
    [co] CO { $value } { $unit }
    [leakage] Leakage { $value } { $unit }
    [cable_temperature] Cable { $value } { $unit }
   *[other] { $value } { $unit }
    }
page-chart = { $sensor ->
    [co] Carbon monoxide
    [pm25] Particles
    [cable_temperature] Cable
   *[other] { CAPITAL($sensor) }
}
page-chart-room = P(fire)
page-chart-circuit = P(fault)
page-line-limit = limit { $value }
page-line-warning = warning { $value }
page-line-unsure = unsure { $value }
page-line-fire = fire { $value }
page-line-rated = rated { $value }
page-line-nominal = nominal { $value }

## The pages: what their scripts say

page-script-lost = No contact with the server since { $time }. This page is out of date.
page-script-lost-title = No contact
page-script-unknown = { page-room-unknown }
page-script-unanswered = The server did not answer, so that may not have worked. Try again.
page-script-no-charts = The charts are unavailable just now.
page-script-range = From { $low } to { $high } { $unit }; { $lines }
page-script-no-range = No readings; { $lines }

## The logbook

event-trouble-removed = What this was about has been removed or replaced: { $trouble }.
logbook-title = Logbook
logbook-period = From { $since } to { $until }
logbook-open-since = Began at { $since }, and has not ended.
logbook-zone = Times are in the zone { $zone }.
logbook-server-zone = Times are in the server's zone.
logbook-since = From
logbook-until = To
logbook-show = Show
logbook-download = Download CSV
logbook-incidents = Incidents
logbook-troubles = Troubles
logbook-tests = Tests
logbook-none = None.
logbook-open = It has not ended.
logbook-real_fire = Marked as a real fire.
logbook-false_alarm = Marked as a false alarm.
logbook-ended-at = End: { $time }
logbook-mended = Mended.
logbook-not-mended = Not mended.
logbook-removed = Removed or replaced.
logbook-result = { $status ->
    [taken] Sent.
    [delivered] Got through.
    [sent] Sent, but not confirmed.
    [failed] FAILED.
    [not_set_up] NOT SENT.
    [cancelled] Cancelled.
   *[pending] Still being tried.
} { $detail }
logbook-reference = Recorded by Hearthwatch as { $id }.
logbook-range = { $low } to { $high } { $unit }
logbook-curves-key = The dashed line is the start of the alarm.
logbook-no-curves = There are no curves: no measurements are stored for this room.
logbook-not-found = There is no such record in a home that you are signed in to.
logbook-bad-period = Choose two dates, with the earlier one first.
logbook-unavailable = The logbook is unavailable until the database is back.

## The pages: times

page-time = { $day } { $month ->
    [1] Jan
    [2] Feb
    [3] Mar
    [4] Apr
    [5] May
    [6] Jun
    [7] Jul
    [8] Aug
    [9] Sep
    [10] Oct
    [11] Nov
   *[12] Dec
    } { $clock } UTC
page-seconds = { $count } s
page-minutes = { $count } min
page-hours = { $count } h
page-days = { $count } days

## Home Assistant

trouble-home-assistant = Home Assistant cannot be reached, so its nodes cannot be heard
trouble-entity-missing = the { $node } node follows { $entity }, which Home Assistant does not have
trouble-entity-own = the { $node } node ignores { $entity }, which comes from Hearthwatch itself
trouble-entity-meaning = the { $node } node cannot use { $entity }, because of its device class or its unit
unready-home-assistant = Home Assistant is not set up, so the nodes that use it are not heard: set HEARTHWATCH_HOME_ASSISTANT_URL and HEARTHWATCH_HOME_ASSISTANT_TOKEN.
