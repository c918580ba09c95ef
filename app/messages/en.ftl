### Every sentence that a household sees or hears. Keep to ASCII, so that a text stays GSM-7.

list = { $first } and { $last }
list-separator = { ", " }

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
hazard-electrical = electrical fault
hazard-electrical-heading = ELECTRICAL FAULT
hazard-electrical-advice = Switch off its breaker. If you smell burning, get out.
