"""MicroPython on an ESP32 with a PMS5003 (particles), a ZE07-CO, a DS18B20 (heat) and an SHT31 (humidity)."""

import time

import ds18x20
import machine
import network
import onewire
import requests

WIFI = ("your network", "its password")
URL = "http://192.168.1.10:8000/v1/readings"
TOKEN = "hw_node_..."

watchdog = machine.WDT(timeout=60_000)  # Restarts a board that hangs.
wifi = network.WLAN(network.STA_IF)
wifi.active(True)
wifi.connect(*WIFI)  # It reconnects by itself.
thermometers = ds18x20.DS18X20(onewire.OneWire(machine.Pin(4)))
i2c = machine.I2C(0, sda=machine.Pin(21), scl=machine.Pin(22))
particles_uart = machine.UART(1, 9600, rx=25, tx=32, rxbuf=1024)
co_uart = machine.UART(2, 9600, rx=26, tx=33)


def temperature():
    thermometers.convert_temp()
    time.sleep_ms(750)
    rom = thermometers.scan()[0]
    # After a dip in its power it holds 85.0 °C, with 0x0C in this byte. A measured 85.0 °C has 0x10.
    never_measured = thermometers.read_scratch(rom)[6] == 0x0C
    celsius = thermometers.read_temp(rom)
    return None if celsius == 85 and never_measured else celsius


def humidity():
    i2c.writeto(0x44, b"\x24\x00")
    time.sleep_ms(20)
    answer = i2c.readfrom(0x44, 6)
    return 100 * (answer[3] * 256 + answer[4]) / 65535


def frames(uart, start, length):
    """Give what may be frames among the bytes that have arrived, newest first."""
    data = uart.read() or b""
    for at in range(len(data) - length, -1, -1):
        if data[at : at + len(start)] == start:
            yield data[at : at + length]


def pm25():
    for frame in frames(particles_uart, b"BM", 32):
        if sum(frame[:30]) == frame[30] * 256 + frame[31]:
            return frame[12] * 256 + frame[13]
    return None


def co():
    for frame in frames(co_uart, b"\xff\x04", 9):
        if sum(frame[1:]) % 256 == 0:
            return None if frame[4] & 0x80 else (frame[4] * 256 + frame[5]) / 10
    return None


SENSORS = {"pm25": pm25, "co": co, "temperature": temperature, "humidity": humidity}  # Remove any you lack.

while True:
    watchdog.feed()
    time.sleep(4)
    reading = {}
    for name, read in SENSORS.items():
        try:
            reading[name] = read()
        except Exception:
            reading[name] = None  # The server reports the fault, and still judges the others.
    try:
        answer = requests.post(URL, json=reading, headers={"Authorization": "Bearer " + TOKEN}, timeout=4)
        print(answer.status_code, answer.text)
        answer.close()
    except Exception as error:
        print("Not sent:", error)
