"""Where on the MQTT broker a node publishes, and in which format."""

from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from app.api.fields import Body
from app.devices.source import Format, Quantity, check_topic

Topic = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(check_topic)]


class MqttSource(Body):
    format: Annotated[Format, BeforeValidator(lambda name: str(name).lower())] = Field(
        "json", description="`json` is the body of `POST /v1/readings`", examples=["zigbee2mqtt"]
    )
    topic: Topic = Field(
        description="The topic of its messages, such as `zigbee2mqtt/Hall alarm` or `tele/kitchen/SENSOR`. "
        "For ESPHome, its `topic_prefix`.",
        examples=["zigbee2mqtt/Hall alarm"],
    )
    fields: dict[Quantity, Topic] = Field(
        {},
        description="The device's names for its values, where they are not the usual ones: "
        '`{"smoke": "ANALOG.A0"}` for a key in JSON, `{"co": "mq7"}` for an ESPHome sensor.',
        examples=[{}],
    )

    @model_validator(mode="after")
    def _has_fields_as_its_format_needs(self) -> Self:
        if self.format == "json" and self.fields:
            raise ValueError("the format json has no `fields`: give the node a `mapping`")
        if str(self.format) == "entities" and not self.fields:
            raise ValueError("the format entities needs `fields`, with the topic of each value")
        return self
