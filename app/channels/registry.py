"""The list of channels."""

from app.channels.channel import Channel
from app.channels.phone import CallChannel, SmsChannel
from app.channels.push import PushChannel
from app.channels.siren import ActionChannel, SirenChannel
from app.domain.delivery import Contact

ChannelType = type[Channel]

_ALL: list[ChannelType] = [SirenChannel, ActionChannel, SmsChannel, CallChannel, PushChannel]
CHANNELS = {channel.name: channel for channel in _ALL}


def written_channels(contact: Contact) -> list[ChannelType]:
    return [channel for channel in CHANNELS.values() if channel.written and channel.address(contact)]


def escalating_channels(contact: Contact) -> list[ChannelType]:
    return [channel for channel in CHANNELS.values() if channel.escalates and channel.address(contact)]
