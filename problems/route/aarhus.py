"""Prepare the Aarhus data set from CityPulse's raw Bluetooth records."""

from pathlib import Path

import numpy as np
import pandas as pd

from ..files import replacing

METADATA = "trafficMetaData.csv"
TIMES = pd.date_range("2014-08-01", "2014-09-30 23:55", freq="5min", name="timestamp")
TO_LOCAL_TIME = pd.Timedelta(hours=2)  # The raw rush hours lie at 05-06 and 13-14, so the stamps are UTC.


def prepare(raw: Path, out: Path) -> None:
    """Write nodes.csv, edges.csv and speeds.parquet for the links whose streams are in `raw`."""
    about = pd.read_csv(raw / METADATA).set_index("REPORT_ID").sort_index()
    streams = {link: raw / f"AarhusTrafficData{link}.stream" for link in about.index}
    speeds = pd.DataFrame(
        {
            link: link_speeds(path, about.at[link, "DISTANCE_IN_METERS"])
            for link, path in streams.items()
            if path.exists()
        }
    )
    edges = pd.DataFrame(
        {
            "source": about["POINT_1_NAME"],
            "target": about["POINT_2_NAME"],
            "length_m": about["DISTANCE_IN_METERS"],
            "category": about["ROAD_TYPE"].str.lower(),
            "normal_speed_kmh": about["NDT_IN_KMH"],
            "from_street": about["POINT_1_STREET"],
            "to_street": about["POINT_2_STREET"],
        }
    ).rename_axis("edge_id")
    # Of two links between the same readers, the more often observed stays.
    most_observed = speeds.count().sort_values(ascending=False, kind="stable").index
    edges = edges.loc[most_observed].drop_duplicates(["source", "target"]).sort_index().rename_axis("edge_id")
    readers = pd.concat(
        about.filter([f"POINT_{end}_{field}" for field in ("NAME", "LAT", "LNG")]).set_axis(
            ["node_id", "lat", "lon"], axis="columns"
        )
        for end in (1, 2)
    )
    for name, table in (("nodes.csv", readers.groupby("node_id").median().round(6)), ("edges.csv", edges)):
        with replacing(out / name) as file:
            table.to_csv(file)
    with replacing(out / "speeds.parquet") as file:
        speeds.loc[:, edges.index].rename(columns=str).reset_index().to_parquet(file)


def link_speeds(stream: Path, metres: float) -> pd.Series:
    """A record with no vehicle is a gap: nearly all of those only repeat the one before."""
    records = pd.read_csv(stream, parse_dates=["TIMESTAMP"]).drop_duplicates("TIMESTAMP", keep="last")
    seconds = records["avgMeasuredTime"].where(
        (records["vehicleCount"] > 0) & (records["avgMeasuredTime"] > 0)
    )
    speeds = pd.Series(
        np.round(np.asarray(3.6 * metres / seconds), 2), records["TIMESTAMP"] + TO_LOCAL_TIME, np.float32
    )
    return speeds.reindex(TIMES)
