"""Reads statements of the form `DIALECT SQL`, each ended by a zero byte, and answers each with DuckDB's SQL."""

import logging
import os
import re
import sys

import sqlglot
from sqlglot import exp
from sqlglot.tokens import TokenType

# What sqlglot reads in any dialect, though that warehouse's reference says that it has no such thing.
LACKING = {
    "snowflake": {"FILTER", "STRPOS", "ORDINALITY", "&"},
    "bigquery": {"FILTER", "ORDINALITY", "%", "VARCHAR", "DOUBLE", "DOUBLE PRECISION", "PERCENTILE_CONT"},
    "databricks": {"STRPOS", "ORDINALITY", "VARCHAR", "DOUBLE PRECISION", "RTRIM"},
    "redshift": {"FILTER", "CORR", "COVAR_POP", "UNNEST", "ARRAY", "TOP"},
}
ZONE_SETTING = {
    "snowflake": "ALTER SESSION SET TIMEZONE = ",
    "databricks": "SET TIME ZONE ",
    "redshift": "SET timezone TO ",
}


def duckdb(template, **parts):
    return exp.replace_placeholders(sqlglot.parse_one(template, "duckdb"), **parts)


def stand_in(node, dialect):
    """For what sqlglot reads, but cannot write for DuckDB."""
    name = node.name.lower() if isinstance(node, exp.Anonymous) else ""
    if isinstance(node, exp.FarmFingerprint) or name in ("hash", "xxhash64", "farmfingerprint64"):
        return duckdb("CAST(hash(hash(:cells)) >> 1 AS BIGINT)", cells=exp.func("row", *node.expressions))
    if isinstance(node, exp.RegexpInstr) and isinstance(node.parent, exp.GT):
        flags = "i" if node.args.get("parameters") == exp.Literal.string("i") else "c"
        found = duckdb(f"regexp_matches(:text, :pattern, '{flags}')", text=node.this, pattern=node.expression)
        return exp.cast(found, "int")
    if isinstance(node, exp.UnixToTime) or name == "timestamp_millis":
        return duckdb("to_timestamp(:millis / 1000)", millis=exp.paren(node.expressions[0] if name else node.this))
    if isinstance(node, exp.Mul) and isinstance(node.expression, exp.Interval):
        return duckdb("to_milliseconds(:count)", count=node.this)
    return node


def translate(dialect, sql):
    if sql.startswith(ZONE_SETTING.get(dialect, "\0")):
        return "SET TimeZone = " + sql.removeprefix(ZONE_SETTING[dialect])
    for token in sqlglot.tokenize(sql, dialect):
        if token.token_type not in (TokenType.STRING, TokenType.IDENTIFIER) and token.text.upper() in LACKING[dialect]:
            raise ValueError(f"{dialect} has no {token.text}")
    # sqlglot cannot read a LIMIT straight after grouping sets.
    sql = re.sub(r"(GROUPING SETS \([^;]*\)) (LIMIT \d+)$", r"\1 HAVING true \2", sql)
    tree = sqlglot.parse_one(sql, dialect)
    for node in reversed(list(tree.walk())):
        if (other := stand_in(node, dialect)) is not node:
            node.replace(other)
    name = "upper(table_name)" if dialect == "snowflake" else "table_name"
    catalog = f"FROM (SELECT table_schema, {name} AS table_name, table_type FROM information_schema.tables)"
    return re.sub(r'(?i)FROM "?(svv_tables|information_schema.tables)"?', catalog, tree.sql("duckdb"))


def main():
    logging.disable()
    pending = b""
    while block := os.read(sys.stdin.fileno(), 1 << 16):
        pending += block
        if not pending.endswith(b"\0"):
            continue
        dialect, sql = pending[:-1].decode().split(" ", 1)
        pending = b""
        try:
            answer = translate(dialect, sql)
        except (ValueError, sqlglot.errors.SqlglotError) as problem:
            answer = exp.select(exp.func("error", exp.Literal.string(" ".join(str(problem).split())))).sql("duckdb")
        sys.stdout.buffer.write(answer.encode() + b"\0")
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
