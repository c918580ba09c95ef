"""Takes readings from an MQTT broker, and shows homes to Home Assistant through it."""
