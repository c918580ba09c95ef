## Alarms

alarm-hazards = { $first } AND { $second }
alarm-what = { $hazards } in { $rooms }
list-more = { $count } more
alarm = { $what } at { $home }. { $advice }
alarm-worse = WORSE: { alarm }
alarm-still = STILL: { alarm }
alarm-unanswered = UNANSWERED: { alarm }
ended-all-clear = All clear at { $home }: the { $hazard } alarm has ended ({ $why }).
ended-unsure = The { $hazard } alarm at { $home } has ended ({ $why }), but the sensors have not shown { $rooms } to be safe.
closed-clear-air = the air has been clear for 2 minutes
heads-up = { $hazard ->
    [electrical] Heads-up, not an alarm, about the circuit { $room } at { $home }. { $reason }
    [co] Heads-up, not an alarm: carbon monoxide is building up in { $room } at { $home }. Please take a look.
    [fire] Heads-up, not an alarm: there is some smoke or heat in { $room } at { $home }. Please take a look.
   *[other] Heads-up, not an alarm, about { $room } at { $home }. { $reason }
}
test-notice = TEST from Hearthwatch at { $home }. This is only a test: there is no danger.
siren-removed = { $name } was changed or removed.

## Texts, calls and pushes
## A reply word is never STOP, CANCEL, END or QUIT: Twilio takes those as opting out of every later text.

reply-words-ack = ACK ACKNOWLEDGE OK
reply-words-hush = HUSH
text-answerable = { $text } Reply ACK or HUSH.
call = Hearthwatch. { $text }
call-answer-by-key = { call } Press 1 to acknowledge, or 2 to hush.
call-answer-by-text = { call } To acknowledge, text O K to this number.
push-title = { $purpose ->
    [alarm] Hearthwatch ALARM
   *[other] Hearthwatch
}
push-link = Acknowledge or hush

## Answers and refusals

who-by-text = { $name } (by text)
who-admin = an admin
answer-acknowledged = Acknowledged: the calls about { $home } stop. The sirens stay as they are.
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
refused-outdated = Nothing was done: that answer was to an earlier alarm. Now: { alarm }
refused-ended = This incident has already ended.
refused-test = An incident is open. A test now could be mistaken for it.
refused-mark = Only a fire alarm can be marked: the other limits are fixed, and learn nothing.
refused-siren-sounding = It is sounding. Hush or close the incident first.

## Troubles. Each is a clause, with no capital and no full stop.

trouble-siren-offline = the siren { $name } cannot be reached
trouble-siren-refuses = the siren { $name } cannot be switched
trouble-siren-check = the siren { $name } fails its check. { $why }
trouble-siren-left-on = the siren { $name } may still be on at its former address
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

## Notices of troubles

trouble-sentence = { $trouble }.
news-trouble = needs attention: { $trouble }.
news-recovery = is back to normal. { event-recovery }
notice = Hearthwatch at { $home } { $news }
notice-continued = { $notice } It { $news }
notice-full = { $notice } The live page has more.

## What is not ready

unready-no-node = There is no node yet.
unready-no-contact = There is no contact yet.
unready-no-siren = There is no siren yet.
unready-mqtt = MQTT is not set up, so the nodes that use it are not heard: set HEARTHWATCH_MQTT_URL.
unready-slow-node = The { $room } node reports less often than every { $seconds } seconds, so it alarms late.

## The timeline

event-verdict = { $room }: { $reason }
event-clear = { $room } has read clear air for 2 minutes.
event-acknowledged = Acknowledged by { $who }.
event-hushed = Hushed by { $who }.
event-hush-refused = { $who } asked to hush, but { $room } is past a fixed limit.
event-hush-ended = The hush is over, and the danger is not.
event-closed = Ended: { $why }.
event-escalation = Nobody has acknowledged: calling tier { $tier }.
event-escalation-over = Nobody has acknowledged, and there is nobody left to call.
event-outdated = An answer from { $who } was to an earlier alarm, and changes nothing.
event-reply-opt-out = { $name } texted { $body }, which blocks every later text.
event-reply-ignored = { $name } texted { $body }, which changes nothing.
event-reply-ambiguous = { $name } texted { $body }, and was asked for which home.
event-test = An admin started a test.
event-recovery = No longer so: { $trouble }.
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
