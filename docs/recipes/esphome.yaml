# An ESP32 with a PMS5003 (particles), a ZE07-CO, a DS18B20 (heat) and an SHT31 (humidity).
esphome:
  name: living-room
esp32:
  board: esp32dev
  framework: {type: esp-idf}
logger:
wifi:
  ssid: !secret wifi_ssid
  password: !secret wifi_password
  power_save_mode: none

one_wire:
  - {platform: gpio, pin: GPIO4}
i2c: {sda: GPIO21, scl: GPIO22}
uart:
  - {id: particles_uart, rx_pin: GPIO25, baud_rate: 9600}
  - {id: co_uart, rx_pin: GPIO26, baud_rate: 9600}

# ESPHome keeps the last value of a sensor that has died. Each timeout turns that into nan, which is a fault.
sensor:
  - platform: dallas_temp
    id: heat
    update_interval: 2s  # The default of 60 s is too slow for a fire.
    filters: [filter_out: 85.0, timeout: 15s]  # It reads exactly 85 °C whenever it restarts.
  - platform: pmsx003
    type: PMSX003
    uart_id: particles_uart
    pm_2_5:
      id: particles
      filters: [timeout: 15s]
  - platform: sht3xd
    address: 0x44
    update_interval: 2s
    humidity:
      id: humidity
      filters: [timeout: 15s]
  - platform: template
    id: co
    update_interval: 1s
    filters: [timeout: 15s]
    lambda: |-
      // Each second it sends nine bytes: FF, then seven, then a byte that makes those eight add up to 0.
      optional<float> ppm;
      uint8_t frame[9];
      while (id(co_uart).available() >= 9) {
        if (!id(co_uart).read_byte(frame) || frame[0] != 0xFF) continue;
        if (!id(co_uart).read_array(frame + 1, 8)) break;
        uint8_t sum = 0;
        for (int i = 1; i < 9; i++) sum += frame[i];
        if (sum == 0) ppm = (frame[4] & 0x80) ? NAN : (frame[4] * 256 + frame[5]) / 10.0f;
      }
      return ppm;

http_request:
  timeout: 3s
interval:
  - interval: 5s
    then:
      - http_request.post:
          url: !secret hearthwatch_readings
          request_headers:
            Authorization: !secret hearthwatch_authorization
          json: |-
            root["temperature"] = id(heat).state;
            root["pm25"] = id(particles).state;
            root["humidity"] = id(humidity).state;
            root["co"] = id(co).state;
            root["uptime"] = millis_64() / 1000;
