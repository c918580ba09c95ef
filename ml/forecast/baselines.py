"""What the plain forecasts are made of. Arrays are by year, then region, with NaN in the gaps."""

import numpy as np

from ml.nn.network import Array

TREND_YEARS = 10


def carried_forward(values: Array) -> Array:
    """Each gap takes the latest figure before it, so that no year learns from a later one."""
    filled = values.copy()
    for year in range(1, len(filled)):
        filled[year] = np.where(np.isnan(filled[year]), filled[year - 1], filled[year])
    return filled


def linear_trend(past: Array) -> Array:
    """A least-squares line through each region's latest figures, which stops at zero."""
    forecast = np.full(past.shape[1], np.nan)
    for region, series in enumerate(past.T):
        years = np.flatnonzero(~np.isnan(series))[-TREND_YEARS:]
        if len(years):
            offsets, values = years - years.mean(), series[years]
            slope = offsets @ values / (offsets @ offsets or 1)
            forecast[region] = max(0, values.mean() + slope * (len(past) - years.mean()))
    return forecast
