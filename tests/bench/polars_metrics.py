"""The metrics of metrics.txt in Polars: polars_metrics.py FILE OUTPUT.

It writes the seconds that its quicker engine took, without the import.
"""

import sys
import time
from pathlib import Path
from typing import Literal

import polars as pl


def measure(file: str, engine: Literal["in-memory", "streaming"]) -> float:
    start = time.perf_counter()
    rows = pl.scan_csv(file) if file.endswith(".csv") else pl.scan_parquet(file)
    both = pl.col("amount", "quantity")
    email_length = pl.col("email").str.len_chars()
    plain = rows.select(
        pl.len(),
        (pl.all().count() / pl.len()).name.prefix("completeness_"),
        pl.col("amount", "quantity", "discount").mean().name.prefix("mean_"),
        both.min().name.prefix("min_"),
        both.max().name.prefix("max_"),
        both.sum().name.prefix("sum_"),
        both.std(ddof=0).name.prefix("deviation_"),
        (pl.col("discount") == 0).sum().alias("zeros"),
        pl.corr("amount", "quantity").alias("correlation"),
        email_length.min().alias("min_length"),
        email_length.max().alias("max_length"),
        pl.col("country", "status").n_unique().name.prefix("distinct_"),
        pl.col("status").unique_counts().entropy().alias("entropy"),
        pl.col("id").is_unique().mean().alias("uniqueness"),
    )
    plain.collect(engine=engine)
    return time.perf_counter() - start


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(str(min(measure(sys.argv[1], "in-memory"), measure(sys.argv[1], "streaming"))))
