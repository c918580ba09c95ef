### Simplified Chinese. Model-translated from en.ftl, and not yet checked by a native speaker.

list = { $first }和{ $last }
list-separator = 、
sentence-separator = { "" }
call-language = cmn-CN
call-voice = Polly.Zhiyu

## Hazards

hazard-fire = 火灾
hazard-fire-heading = 火警
hazard-fire-advice = 所有人立即撤离，然后拨打火警电话。
hazard-gas = 燃气
hazard-gas-heading = 燃气泄漏
hazard-gas-advice = 勿动电器开关，勿用明火。所有人立即撤离，然后拨打燃气抢修电话。
hazard-co = 一氧化碳
hazard-co-heading = 一氧化碳超标
hazard-co-advice = 所有人立即转移到空气新鲜处，然后拨打急救电话。
hazard-co-warning-advice = 请勿进入，到空气新鲜处。开窗并关闭所有燃烧器具。如有人不适，请立即撤离并拨打急救电话。
hazard-electrical = 电气故障
hazard-electrical-heading = 电气故障
hazard-electrical-advice = 断开该回路的断路器。如闻到焦味，立即撤离。

## A gas leak beside a graver hazard

advice-with-gas = 勿动电器开关，勿用明火。{ $advice }

## Sensors, and what can be wrong with them

sensor-name =
    { $sensor ->
        [message] 节点
        [temperature] 温度传感器
        [smoke] 烟雾传感器
        [humidity] 湿度传感器
        [leakage] 漏电传感器
        [voltage] 电压传感器
        [current] 电流传感器
        [co] 一氧化碳传感器
        [pm25] 颗粒物传感器
        [cable_temperature] 线缆温度传感器
        [smoke_detected] 烟雾报警器
        [carbon_monoxide] 一氧化碳报警器
        [gas] 燃气报警器
        [heat] 感温报警器
       *[other] { $sensor }传感器
    }
sensor = { $name }
sensor-of-node = { $node }的{ $name }
fault = { $fault }。
fault-unreadable = { $sensor }发送的数据无法识别
fault-failed = { $sensor }已失效
fault-awaited = { $sensor }自警报关闭后尚未恢复正常读数
fault-lost = 无法读取{ $sensor }已保存的状态
fault-missing = { $sensor }已停止上报
fault-stuck = { $sensor }的读数卡在{ $value }
fault-sunken = { $sensor }的读数远低于零，需要校准
fault-pin = { $sensor }只发送0和1。如果是数字引脚，请发送true和false
fault-warming = { $sensor }读数偏高，预热完成前不予采信
fault-never = { $sensor }从未上报
fault-blind = { $sensor }发送的数据都无法触发警报
fault-fault = { $sensor }报告自身故障
fault-tamper = { $sensor }被打开或从底座上取下
fault-echo = { $sensor }正在报警，也可能只是因为它正被用作警笛
fault-end_of_life = { $sensor }已到使用年限，必须更换
fault-offline = { $sensor }已离线
fault-battery = { $node }的电池电量低
fault-contradicted = { $sensor }的读数远超电表功率所对应的值。请检查单位或倍率
late-unzeroed = { $sensor }尚未在洁净空气中校准，报警会延迟。
late-slow = { $node }的节点上报间隔超过{ $seconds }秒，报警会延迟。

## Verdicts

room-clear = 未发现火灾或一氧化碳迹象。
room-clear-of-fire = 未发现火灾迹象。
room-clear-otherwise = 其传感器未显示危险。
alarm-closed = 警报已关闭，此后未再上报。
detector-sounding = { $name }正在报警。
off-scale =
    { $sensor ->
        [temperature] 温度
        [co] 一氧化碳浓度
       *[other] 烟雾浓度
    }超出传感器量程。
off-scale-lasting =
    { $sensor ->
        [temperature] 温度
        [co] 一氧化碳浓度
       *[other] 烟雾浓度
    }持续超出传感器量程。
smoke-watched = 有少量烟雾，暂不足以判定为火灾。
smoke-harmless = 有烟雾，但不像火灾。
signs = { $signs ->
    [heat] ，伴有升温
    [co] ，伴有一氧化碳
    [heat-co] ，伴有升温和一氧化碳
   *[none] { "" }
}
smoke-seen = 烟雾达{ $value } %/m{ signs }
pm25-seen = 烟雾达{ $value } ug/m3或以上{ signs }
temperature-seen = 温度上升{ $value }℃
smoke-doubtful = { $seen }，可能是烹饪，也可能是初起火灾。
smoke-flaming = { $seen }，疑似明火。
smoke-smouldering = { $seen }，疑似阴燃。
smoke-fire = { $seen }，疑似火灾。
smoke-persisting = { $seen }，可能是火灾，且未见消散。
smoke-thickening = { $seen }，可能是火灾，且正迅速变浓。
smoke-limit = 浓烟：{ $value } %/m，限值为{ $limit }。
smoke-once = 一次读数显示烟雾达{ $value } %/m。正在等待下一次读数。
smoke-jump = 烟雾骤升至{ $value } %/m。
smoke-silence = 传感器报告浓烟后失去联系，可能已被烧毁。
pm25-limit = 浓烟：{ $value } ug/m3。
pm25-once = 一次读数显示烟雾达{ $value } ug/m3。正在等待下一次读数。
pm25-jump = 烟雾骤升至{ $value } ug/m3。
pm25-lasting = 烟雾浓度持续超出传感器量程。
pm25-silence = { smoke-silence }
temperature-limit = 极端高温：{ $value }℃，限值为{ $limit }。
temperature-once = 一次读数显示极端高温（{ $value }℃）。正在等待下一次读数。
temperature-near = 室温{ $value }℃，接近限值{ $limit }。
temperature-jump = 温度骤升至{ $value }℃。
temperature-rise = 房间升温速度与火灾相当，现已达{ $value }℃。
temperature-silence = 传感器报告极端高温后失去联系，可能已被烧毁。
co-limit = 一氧化碳达到危险浓度：{ $value } ppm。
co-once = 一次读数显示一氧化碳达{ $value } ppm。正在等待下一次读数。
co-building = 一氧化碳浓度为{ $value } ppm。请开窗，并关闭所有燃烧器具。
co-silence = 传感器报告一氧化碳达到危险浓度后失去联系。
circuit-clear = 未发现电气故障迹象。
circuit-overload = 回路电流持续超过额定值。可能原因：过载。请关闭部分电器。
circuit-loose-joint = 线缆温度高于负载应有的水平。可能原因：接头松动。请找电工检查。
circuit-ageing-insulation = 漏电电流异常偏高。可能原因：绝缘老化或破损。请找电工检查。
current-limit = 回路过载：{ $value } A，额定值为{ $limit } A。
leakage-limit = 对地漏电{ $value } mA，限值为{ $limit } mA。
leakage-once = { leakage-limit }正在等待第二次读数。
leakage-silence = 传感器报告危险漏电后失去联系。
cable_temperature-limit = 线缆温度{ $value }℃，限值为{ $limit }℃。
cable_temperature-once = { cable_temperature-limit }正在等待第二次读数。
cable_temperature-silence = 传感器报告线缆过热后失去联系。

## Snoozing a room

smoke-snoozed = 有烟雾或粉尘，但该房间已暂缓，仅凭这一点不会触发早期警报。
smoke-despite-snooze = 烟雾伴有高温或一氧化碳，不在暂缓范围内。
answer-snoozed = { $room }已暂缓{ $minutes }分钟。
refused-snooze-alarm = 未暂缓：{ $room }正在报警。如确定没有火灾，请消音。
refused-snooze-blind = 未暂缓：{ $room }只有颗粒物传感器，暂缓后将无法发现火情。请加装温度计或一氧化碳传感器。
refused-snooze-not-room = 只有房间可以暂缓。
refused-snooze-length = 暂缓最长{ $minutes }分钟。
event-snoozed = { $who }已将{ $room }暂缓{ $minutes }分钟。
event-snooze-ended = { $who }已结束{ $room }的暂缓。
event-snooze-over = { $room }的暂缓已到期。

## Alarms

alarm-hazards = { $first }及{ $second }
alarm-clauses = { $first }；{ $second }
alarm-what = { $hazards }：{ $rooms }
list-more = 另外{ $count }处
alarm = { $what }（{ $home }）。{ $advice }
advice-with-address = { $advice }地址：{ $address }。
hush-notice = { $who }已将{ $home }的警报消音至{ $time }。险情加重时会再次鸣响。
alarm-worse = 险情加重！{ alarm }
alarm-still = 险情仍在！{ alarm }
alarm-unanswered = 无人应答！{ alarm }
ended-all-clear = { $home }警报解除：{ $hazard }警报已结束（{ $why }）。
ended-unsure = { $home }的{ $hazard }警报已结束（{ $why }），但传感器尚未确认{ $rooms }安全。
closed-by-hand = 由{ $who }关闭
closed-clear-air = 空气已持续正常2分钟
heads-up = { $hazard ->
    [electrical] 提醒（非警报）：请留意{ $home }的回路{ $room }。{ $reason }
    [co] 提醒（非警报）：{ $home }的{ $room }一氧化碳正在积聚。{ hazard-co-warning-advice }
    [fire] 提醒（非警报）：{ $home }的{ $room }有烟雾或升温。请查看。
   *[other] 提醒（非警报）：请留意{ $home }的{ $room }。{ $reason }
}
test-notice = 测试：来自{ $home }的Hearthwatch。这只是测试，没有危险。
siren-removed = { $name }已被更改或移除。
siren-rested = { $name }暂停片刻，以确认其自身探测器的状态。

## Routine tests

test-reminder = { $home }的Hearthwatch已至少{ $days }天未测试。请按实时页面上的“测试”，并按每个报警器的测试键。
event-self-test = { $room }：报警器报告了一次自检。
event-sound-check = 定时试鸣已开始。
event-sound-check-missed = 因警报、服务器停机或时钟变动，定时试鸣未执行。

## Texts, calls and pushes

reply-words-ack = 确认 確認 收到
reply-words-hush = 消音 静音 靜音
text-answerable = { $text }回复“确认”或“消音”。
call = Hearthwatch。{ $text }
call-answer-by-key = { call }确认请按1，消音请按2。
call-answer-by-text = { call }如需确认，请向本号码发送短信，内容为数字1。
text-answerable-no-hush = { $text }回复“确认”。
call-answer-by-key-no-hush = { call }确认请按1。
push-link-no-hush = 确认
push-title = { $purpose ->
    [alarm] Hearthwatch 警报
   *[other] Hearthwatch
}
push-link = 确认或消音

## Answers and refusals

who-by-text = { $name }（通过短信）
who-admin = 管理员
answer-acknowledged = 已确认：不再就{ $home }拨打电话。警笛状态不变。
answer-noted = 已确认：除非险情加重，不再就{ $home }给您打电话。住户仍须自行应答。
answer-unclear = 无法识别。回复“确认”停止电话，或回复“消音”让警笛暂停10分钟。
answer-unclear-no-hush = 无法识别。回复“确认”表示您已看到警报。
answer-unclear-no-alarm = 无法识别，本号码无人查看。目前没有警报。有警报时，请回复“确认”。
answer-which-home = 您指的是哪处住宅？如果是{ $home }，请回复“{ $action ->
    [hush] 消音
   *[ack] 确认
} { $number }”。
answer-testing = 正在测试所有警笛和联系人。
hush-taken = 警笛一经响应即会消音。
hush-over = { $home }的消音已结束：警报再次触发。
hush-unconfirmed = { $home }的Hearthwatch已发出停止指令，但{ $sirens }未确认，可能仍在鸣响。
hush-no-alarm = { $home }目前没有需要消音的警报。新警报仍会照常鸣响。
hush-no-siren = 有关{ $home }的电话已暂停。该处没有可消音的警笛。
hush-done = { $home }的警笛已消音。险情加重时或10分钟后会再次鸣响。
refused-hush = 未消音：{ $room }已达危险水平。所有人立即撤离。
refused-cannot-hush = 未消音：只有住户才能将{ $home }的警报消音。
refused-outdated = 未执行：该回复针对的是之前的警报。当前：{ alarm }
refused-ended = 该事件已结束。
refused-test = 有事件尚未结束。此时测试可能造成混淆。
refused-mark = 只有火警可以标记：其他限值是固定的，不会学习。
refused-node-in-alarm = 其所在房间正在报警。请先关闭事件。
refused-siren-sounding = 它正在鸣响。请先消音或关闭事件。

## Troubles

trouble-siren-offline = 无法连接警笛{ $name }
trouble-siren-refuses = 无法开关警笛{ $name }
trouble-siren-check = 警笛{ $name }未通过检查。{ $why }
trouble-siren-left-on = 警笛{ $name }在原地址上可能仍处于开启状态
trouble-bridge = Zigbee2MQTT已离线，收不到{ $node }节点的数据
trouble-broker = 无法连接MQTT服务器，收不到其节点的数据
trouble-twilio = 无法发送短信或拨打电话。{ $why }
trouble-sender = 无法向{ $name }发送短信。{ $why }
trouble-phone = 短信无法送达{ $name }的手机
trouble-opted-out = { trouble-phone }：对方已退订，须向Twilio号码发送START
trouble-call = 无法致电{ $name }。{ $why }
trouble-channel = { $channel ->
    [push] 推送
   *[other] { $channel }消息
}无法送达{ $name }
trouble-database = 服务器数据库不可用，无法记录（警报仍然有效）

## Actions, such as a gas valve

actions-waiting = { $home }的警报已结束，但以下设备不会自动复位：{ $actions }。确认安全后，请在实时页面复位。
actions-waiting-no-hush = { $home }的警报已结束，但以下设备需由住户复位：{ $actions }。
action-held = { $home }已复位{ $name }，但另一处警报也触发了它，因此它保持不变，待该处也复位后才会恢复。
trouble-action-fails = { $name }收到指令后未动作，请勿依赖它
trouble-action-reset = { $name }复位时未恢复原状
trouble-action-offline = 无法连接{ $name }，报警时将无法联动
trouble-action-check = { $name }未通过检查，报警时可能无法联动。{ $why }
event-action = 警报正在联动{ $name }。
event-action-test = { $who }发起的测试正在联动{ $name }。
event-action-reset = { $who }已下令复位{ $name }。
event-action-reset-itself = 已自动下令复位{ $name }。
event-action-left = { $name }已被更改或移除，保持现状。
refused-action-in-alarm = 警报结束前，{ $name }必须保持现状。
refused-action-gas = 燃气报警期间不复位任何设备，因为开关可能产生火花。
refused-action-engaged = { $name }已动作。请先复位。
refused-siren-and-action = { $home }的{ $name }已在控制此设备。它不能既是警笛又是联动，否则消音会撤销联动。
refused-opposite-action = { $home }的{ $name }已在以另一种方式控制此设备，两者会相互抵消。

## Notices of troubles

trouble-sentence = { $trouble }。
news-trouble = 需要处理：{ $trouble }。
news-recovery = 少了一个问题。{ event-recovery }
notice = { $home }的Hearthwatch{ $news }
notice-continued = { $notice }另外，{ $news }
notice-many-troubles = 您有{ $count }处住宅的Hearthwatch需要处理：{ $homes }。
notice-many-recoveries = 您有{ $count }处住宅的Hearthwatch问题已减少：{ $homes }。
notice-example = 例如：{ $notice }
notice-full = { $notice }详情见实时页面。

## What is not ready

unready-no-node = 尚未添加节点。
unready-no-contact = 尚未添加联系人。
unready-no-siren = 尚未添加警笛。
unready-mqtt = MQTT尚未配置，收不到使用它的节点的数据：请设置HEARTHWATCH_MQTT_URL。

## The timeline

event-verdict = { $room }：{ $reason }
event-clear = { $room }的空气已持续正常2分钟。
event-acknowledged = { $who }已确认。
event-noted = { $who }已看到警报。住户仍须应答。
event-hushed = { $who }已消音。
event-hush-refused = { $who }请求消音，但{ $room }已超过固定限值。
event-hush-not-allowed = { $who }请求消音，但只有住户才能消音。
event-hush-ended = 消音已结束，险情仍未解除。
event-closed = 已结束：{ $why }。
event-escalation = 无人确认：正在呼叫第{ $tier }级联系人。
event-escalation-over = 无人确认，且已没有可呼叫的联系人。
event-outdated = { $who }的回复针对的是之前的警报，不起作用。
event-reply-opt-out = { $name }发来短信{ $body }，此后的短信都将被拦截。
event-reply-ignored = { $name }发来短信{ $body }，不起作用。
event-reply-ambiguous = { $name }发来短信{ $body }，已询问是哪处住宅。
event-test = { $who }发起了测试。
event-recovery = 以下问题已消除：{ $trouble }。
event-marked = { $who }{ $was ->
    [false_alarm] 将其标记为误报
    [real_fire] 将其标记为真实火灾
   *[nothing] 取消了标记
}。
event-delivery = { $delivery }：{ $detail }
event-delivery-interrupted = { $delivery }：已中断，正在重试。
delivery-order = 向{ $name }发送“{ $order ->
    [on] 开
    [off] 关
   *[other] { $order }
}”指令
delivery-notice = 给{ $name }的{ $channel ->
    [sms] 短信
    [call] 电话
    [push] 推送
   *[other] { $channel }消息
}

## The pages: a home's state

page-home-empty = 尚未监测任何房间
page-home-empty-advice = 请为每个房间添加传感器节点。
page-home-alarm = { $where }有危险
page-home-alarm-advice = 警报已关闭，但最近一次读数仍不正常。
page-home-warning = 请查看{ $where }
page-home-warning-advice = 这是提醒，不是警报。
page-home-warning-co = { $where }有一氧化碳
page-home-unsure = { $where }情况不明
page-home-unsure-advice = { $others ->
    [0] 该处起火可能无法发现。
   *[other] 该处起火可能无法发现。其他房间正常。
    }
page-home-not-ready = 无险情，但尚未就绪
page-home-not-ready-advice = 未发现危险。需要处理的事项见下方。
page-home-clear = 一切正常
page-home-clear-advice = 所有房间均无危险，也没有逾期未报。
page-room-count = { $count }个房间

## The pages: a room's state

page-room-alarm = 警报
page-room-lost = 该节点随后已离线。
page-room-warning = 预警
page-room-unknown = 未知
page-room-clear = 正常
page-room-troubled = 需要处理
page-room-unheard = 尚未上报
page-room-unheard-reason = 从未收到它的数据。
page-room-offline = 离线
page-room-offline-reason = 该处无人监测。请检查节点的电源和网络。
page-room-late = 逾期未报
page-room-late-reason = 它未按时上报，最近的读数可能已过时。
page-room-clearing = 正在恢复
page-room-clearing-reason = 读数正常。保持2分钟后警报即结束。

## The pages: answering an alarm

page-refused-ended = 未执行：该警报已结束。
page-refused-dangerous = 未消音：已达危险水平。所有人立即撤离。
page-refused-changed = 未执行：警报已有变化。请重新阅读后再操作。
page-acknowledge = 确认
page-acknowledge-hint = 停止电话，警笛不停
page-unanswered = 住户尚未回应。
page-acknowledge-hint-no-calls = 表示您已看到警报
page-acknowledged = 已确认
page-acknowledged-by = 操作人：{ $who }
page-hush = 消音
page-hush-extend = 延长消音
page-hush-extend-hint = 从现在起10分钟
page-hush-until = 警笛和电话暂停至{ $time }，险情加重则提前恢复。
page-began = { $span }前开始（{ $time }）
page-hush-dangerous = 处于危险水平时不可用
page-hush-hint = 警笛暂停10分钟
page-hush-again = 再次发送停止指令
page-hush-clearing = 空气恢复期间，警笛和电话暂停。
page-link-over = 该警报已结束，或链接无效。
page-wrong-key = 该按键无效。警报尚未确认。
page-by-link = { $name }（通过链接）
page-by-key-press = { $name }（通过按键）
page-by-name = { $name }（在实时页面）
page-by-household = 住户（在实时页面）
page-by-admin = 管理员（在实时页面）

## The pages: signing in

page-other-site = 该请求来自其他网站。请使用实时页面上的按钮。
page-wrong-code = 登录码不正确，或已被更换。
page-sign-in-first = 未执行。请先登录该住宅。
page-sign-in = 登录
page-sign-in-code = 登录码
page-sign-in-hint = 请输入住宅的登录码或管理员令牌。此设备随后将保持登录。
page-new-here = 首次使用？{ $start }设置住宅{ $end }。
page-signed-out-replaced = 该住宅的登录码已更换，您已被退出。请索取新的登录码。
page-signed-out-removed = 该住宅已从Hearthwatch中移除，您已被退出。
page-signed-out-admin = 管理员令牌已更改，您已被退出。请输入新令牌。
page-show-code = 显示登录码

## The pages: saying who a phone is

page-who = 谁在使用此设备？
page-who-hint = 您确认警报或消音时，其他人会看到这个名字。
page-who-name = 为它起个名字，例如“门厅平板”
page-who-save = 保存名字
page-who-skip = 暂不设置
page-who-unknown = 此人已不是该住宅的联系人。请重新选择。
page-who-change = 选择您的身份

## The pages: inviting another phone

page-invite = 登录另一部手机
page-invite-scan = 用另一部手机扫描此码，或打开 { $address } 并输入登录码。
page-invite-trust = 持有此码的人可以用任何名字查看该住宅并将警报消音。邻居请添加为联系人。
page-invite-local = 此地址只在运行Hearthwatch的电脑上有效。要用于手机，请通过该电脑的局域网地址打开本页面。
page-invite-picture = 用于手机登录的二维码
page-invite-hidden = 该住宅的登录码未被保存，只有用它登录过的手机才能显示。
page-invite-none = 该住宅还没有登录码。
page-invite-replaces = 生成新码后，所有使用旧码的手机和平板都会退出登录。
page-invite-make = 生成新码
page-invite-changed = 未执行：该页面显示后，住宅的登录码已更改。

## The pages: what went wrong

page-problem = 操作未成功
page-problem-address = 页面不存在。如果您是点击链接而来，链接可能不完整。
page-problem-button = 未执行：此地址只能通过实时页面上的按钮使用。
page-problem-request = 未执行：地址或表单的部分内容缺失或有误。
page-problem-database = 数据库不可用。请稍后重试。
page-problem-server = Hearthwatch出错了。重试前请先查看实时页面。

## The pages: headings and links

page-address = 地址：{ $address }
page-link-title = 此链接没有警报
page-link-later = 这不代表一切正常：本页面不显示之后的警报。
page-open = 打开实时页面
page-live = 实时
page-disclaimer = Hearthwatch是对经认证的烟雾报警器的补充，不能取代它们。
page-all-homes = 所有住宅
page-set-up = 设置
page-sign-out = 退出登录
page-all-homes-alarm = 警报 · { page-all-homes }
page-alarms = { $count }处住宅正在报警
page-no-homes = 这里还没有住宅。{ $start }设置一处{ $end }。
page-pages = 分页
page-previous = 上一页
page-next = 下一页
page-alarm-elsewhere = 另一处住宅正在报警。查看所有住宅。
page-rooms = 房间
page-not-ready = 尚未就绪
page-timeline = 时间线
page-timeline-unavailable = 数据库恢复前无法显示时间线。
page-timeline-empty = 暂无记录。
page-sends = 警笛、消息和电话
page-heard = { $span }前上报
page-mark = { $time }的警报属于哪种情况？
page-mark-false_alarm = 误报
page-mark-real_fire = 真实火灾
page-mark-learn = 仅作标记不会改变任何行为。要从误报中学习，请在服务器上运行：

## The pages: the live page's other buttons

page-close = 关闭此事件
page-close-hint = 警笛将停止，并通知所有人。如果仍报告有危险，会再次报警。
page-close-confirm = 立即关闭
page-sound = 在此设备上鸣响警报
page-sound-blocked = 点按此处以允许声音。在此之前，浏览器会使本页面静音。
page-sound-hint = 请保持本页面打开、屏幕常亮并调高音量。
page-snooze = 暂缓{ $hours }小时
page-snooze-hint = 暂缓适用于预料之中的烟雾。高温、一氧化碳、燃气和浓烟仍会触发警报。
page-snooze-end = 结束暂缓
page-snoozed = { $room }的烟雾报警暂缓至{ $time }。
page-engaged = 已由警报联动，等待复位
page-reset = 复位
page-reset-hint = 查明原因并排除危险后才可复位。
page-upkeep = 测试与维护
page-test = 测试警笛和手机
page-test-hint = 每个警笛鸣响3秒，每位联系人收到一条消息。
page-test-results = { $time }的测试
page-test-status = { $status ->
    [taken] 已发送
    [delivered] 已确认
    [sent] 已发送，未确认
    [failed] 失败
    [not_set_up] 未配置
    [cancelled] 未发送
   *[pending] 尚未送达
    }
page-last-tested = 上次测试
page-never-tested = 从未
page-clean-air = 校准{ $room }
page-clean-air-hint = 请先通风。传感器此刻的读数将被视为洁净空气。
page-past-alarms = 历史警报
page-incident = 完整记录
page-earlier = 更早
page-latest = 回到最新
page-logbook = 日志
page-said-calibrated = 已校准：该读数现被视为洁净空气。
page-said-not-calibrated = 未校准。传感器须已预热、正在上报且处于洁净空气中。
page-said-not-snoozed = 未执行：该房间现在不能暂缓。
page-said-not-reset = 未执行：险情持续期间不能复位。
page-said-not-tested = { refused-test }
page-said-not-marked = { refused-mark }
page-said-not-closed = { page-refused-changed }
page-said-not-allowed = 未执行：此手机无权进行该操作。
page-said-no-database = 数据库不可用，未能保存。请稍后重试。
event-calibrated = { $who }已在洁净空气中校准{ $room }。

## The pages: charts and values

page-charts = { $room }的最新读数
page-charts-rooms = 图表所示房间
page-charts-key = 实线为实测值，虚线为预测值。
page-charts-no-script = 图表需要JavaScript。
page-value = { $sensor ->
    [humidity] 湿度 { $value } { $unit }
    [smoke] 烟雾 { $value } { $unit }
    [co] CO { $value } { $unit }
    [leakage] 漏电 { $value } { $unit }
    [cable_temperature] 线缆 { $value } { $unit }
   *[other] { $value } { $unit }
    }
page-chart = { $sensor ->
    [temperature] 温度
    [smoke] 烟雾
    [humidity] 湿度
    [leakage] 漏电
    [voltage] 电压
    [current] 电流
    [co] 一氧化碳
    [pm25] 颗粒物
    [cable_temperature] 线缆
   *[other] { $sensor }
}
page-chart-room = 火灾概率
page-chart-circuit = 故障概率
page-line-limit = 限值 { $value }
page-line-warning = 预警 { $value }
page-line-unsure = 存疑 { $value }
page-line-fire = 火灾 { $value }
page-line-rated = 额定 { $value }
page-line-nominal = 标称 { $value }

## The pages: what their scripts say

page-script-lost = 自{ $time }起与服务器失去联系。本页面已过时。
page-script-lost-title = 连接中断
page-script-unknown = { page-room-unknown }
page-script-unanswered = 服务器没有响应，操作可能未生效。请重试。
page-script-no-charts = 图表暂时不可用。
page-script-range = 从{ $low }到{ $high } { $unit }；{ $lines }
page-script-no-range = 没有读数；{ $lines }

## The logbook

event-trouble-removed = 相关对象已被移除或更换：{ $trouble }。
logbook-title = 日志
logbook-period = { $since }至{ $until }
logbook-open-since = 始于{ $since }，尚未结束。
logbook-zone = 时间均为{ $zone }时区。
logbook-server-zone = 时间均为服务器所在时区。
logbook-since = 从
logbook-until = 至
logbook-show = 显示
logbook-download = 下载CSV
logbook-incidents = 事件
logbook-troubles = 故障
logbook-tests = 测试
logbook-none = 无。
logbook-open = 尚未结束。
logbook-real_fire = 已标记为真实火灾。
logbook-false_alarm = 已标记为误报。
logbook-ended-at = 结束时间：{ $time }
logbook-mended = 已修复。
logbook-not-mended = 未修复。
logbook-removed = 已移除或更换。
logbook-result = { $status ->
    [taken] 已发送。
    [delivered] 已送达。
    [sent] 已发送，未确认。{ $detail }
    [failed] 失败！{ $detail }
    [not_set_up] 未发送！{ $detail }
    [cancelled] 已取消。{ $detail }
   *[pending] 仍在尝试。{ $detail }
}
logbook-reference = Hearthwatch记录编号：{ $id }。
logbook-range = { $low }至{ $high } { $unit }
logbook-curves-key = 虚线表示警报开始的时刻。
logbook-no-curves = 没有曲线：该房间没有保存的测量值。
logbook-not-found = 您已登录的住宅中没有这条记录。
logbook-bad-period = 请选择两个日期，较早的在前。
logbook-unavailable = 数据库恢复前无法显示日志。

## The pages: times

page-time = { $month }月{ $day }日 { $clock } UTC
page-seconds = { $count }秒
page-minutes = { $count }分钟
page-hours = { $count }小时
page-days = { $count }天

## Home Assistant

trouble-home-assistant = 无法连接Home Assistant，收不到其节点的数据
trouble-entity-missing = { $node }节点关联了{ $entity }，但Home Assistant中没有该实体
trouble-entity-own = { $node }节点忽略了{ $entity }，因为它来自Hearthwatch自身
trouble-entity-meaning = 由于设备类别或单位不符，{ $node }节点无法使用{ $entity }
unready-home-assistant = Home Assistant尚未配置，收不到使用它的节点的数据：请设置HEARTHWATCH_HOME_ASSISTANT_URL和HEARTHWATCH_HOME_ASSISTANT_TOKEN。
