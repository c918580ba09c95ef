## The pages: a home's state

page-home-empty = Nothing is watched yet
page-home-empty-advice = Add a sensor node for each room.
page-home-alarm = Danger in { $where }
page-home-alarm-advice = The alarm was closed, but the last reading was not clear.
page-home-warning = Take a look in { $where }
page-home-warning-advice = This is a heads-up, not an alarm.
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
page-room-no-readings = No readings
page-room-no-readings-reason = The node is heard, but has sent no sensor's value.
page-room-clearing = Clearing
page-room-clearing-reason = It reads clear. The alarm ends if it stays so for 2 minutes.

## The pages: answering an alarm

page-refused-ended = Nothing was done: that alarm has ended.
page-refused-dangerous = Not hushed: the level is dangerous. Get everyone out.
page-refused-changed = Nothing was done: the alarm has changed. Read it again before you answer.
page-acknowledge = Acknowledge
page-acknowledge-hint = Stops the calls, not the sirens
page-acknowledged = Acknowledged
page-acknowledged-by = by { $who }
page-hush = Hush
page-hushed = Hushed
page-hush-left = For { $span } more, unless it gets worse
page-began = Began { $span } ago, at { $time }
page-hush-dangerous = Not while the level is dangerous
page-hush-hint = Stops the sirens for 10 minutes
page-hush-again = Sends the stop again
page-hush-clearing = While the air clears
page-link-over = This alarm has ended, or the link is not valid.
page-wrong-key = That key does nothing. The alarm is not acknowledged.
page-by-link = { $name } (by link)
page-by-key-press = { $name } (by key press)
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

## The pages: headings and links. $start and $end enclose a link.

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

## The pages: charts and values. A sensor has a title, and may have a label for its value.

page-charts = Latest readings in { $room }
page-charts-rooms = Room to chart
page-charts-key = Solid lines are measured, and dotted ones predicted.
page-charts-no-script = The charts need JavaScript.
page-value = { $sensor ->
    [smoke] Smoke { $value } { $unit }
    [co] CO { $value } { $unit }
    [leakage] Leakage { $value } { $unit }
    [cable_temperature] Cable { $value } { $unit }
   *[other] { $value } { $unit }
    }
page-chart-smoke = Smoke
page-chart-temperature = Temperature
page-chart-co = Carbon monoxide
page-chart-current = Current
page-chart-cable_temperature = Cable
page-chart-leakage = Leakage
page-chart-voltage = Voltage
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
