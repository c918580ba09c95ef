"""Everything an operator can set, each as an environment variable prefixed `HEARTHWATCH_`."""

from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_data_path
from pydantic import Field, HttpUrl, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

ModelKind = Literal["bp", "enn", "fusion"]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="HEARTHWATCH_", env_ignore_empty=True, hide_input_in_errors=True
    )

    data_dir: Path = Field(default_factory=lambda: user_data_path("hearthwatch", appauthor=False))
    database_url: SecretStr | None = None
    admin_token: SecretStr | None = None
    public_url: HttpUrl | None = None
    lan_url: HttpUrl | None = None
    model: ModelKind = "bp"
    circuit_model: Path | None = None

    twilio_account_sid: str | None = None
    twilio_auth_token: SecretStr | None = None
    twilio_from: str | None = None
    twilio_base_url: HttpUrl | None = None

    mqtt_url: SecretStr | None = None
    home_assistant_url: HttpUrl | None = None
    home_assistant_token: SecretStr | None = None

    heartbeat_url: HttpUrl | None = None
    keep_readings_days: Annotated[float, Field(ge=0.1)] = 7
    keep_summaries_days: Annotated[float, Field(ge=0.1)] = 365
    log_format: Literal["auto", "text", "json"] = "auto"

    def make_data_dir(self) -> None:
        self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)

    @property
    def database(self) -> str:
        if self.database_url:
            return self.database_url.get_secret_value()
        return f"sqlite:///{self.data_dir / 'hearthwatch.db'}"

    @property
    def public_base(self) -> str | None:
        return str(self.public_url).rstrip("/") if self.public_url else None

    @property
    def sms_problem(self) -> str | None:
        """Why texts and calls cannot be sent, if they cannot."""
        missing = [
            f"HEARTHWATCH_{name.upper()}"
            for name in ("twilio_account_sid", "twilio_auth_token", "twilio_from")
            if not getattr(self, name)
        ]
        return f"SMS is not set up: set {', '.join(missing)}." if missing else None
