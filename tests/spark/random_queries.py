"""Random Spark SQL scripts over the recorded cases' tables. The same seed gives the same script."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

import tables

# The keys that each fact table can be joined on, and the dimension that is unique on them.
LINKS = {
    "orders": [
        (["user_id"], "users", ["user_id"]),
        (["user_id"], "users", ["user_id"]),
        (["buyer_id"], "users", ["user_id"]),
        (["user_id"], "users", ["user_code"]),
        (["shop_id"], "shops", ["shop_id"]),
        (["product_id"], "products", ["product_id"]),
        (["country_id", "channel_id"], "channels", ["country_id", "channel_id"]),
        (["user_id"], "clicks", ["user_id"]),
    ],
    "clicks": [(["user_id"], "users", ["user_id"]), (["user_id"], "orders", ["user_id"])],
}
LINKS["orders_by_user"] = LINKS["orders"]

PREDICATES = {
    "order_id": ["{} < 50000", "{} % 7 = 0", "{} BETWEEN 1000 AND 90000"],
    "user_id": ["{} <> -1", "{} = -1", "{} < 9000", "{} IN (-1, 7, 12, 500)", "{} > 100"],
    "buyer_id": ["{} IS NULL", "{} IS NOT NULL", "coalesce({}, 0) < 5000"],
    "shop_id": ["{} <> 'TOP_SELLER_001'", "{} LIKE 'shop_1%'"],
    "city": ["{} = 'Oslo'", "{} IN ('北京', 'Lima')", "{} <> '北京'", "length({}) > 4"],
    "amount": ["{} > 400", "{} < 25.5", "{} * 2 >= 300"],
    "weight": ["{} < 5", "{} > 12.5"],
    "dt": ["{} = '2026-07-25'", "{} >= DATE '2026-07-24'"],
    "note": ["{} IS NOT NULL", "{} LIKE '%ab%'"],
    "country_id": ["{} = 3", "{} < 10"],
    "vip_level": ["{} = 5", "{} < 3", "{} > 99"],
    "status": ["{} = 'active'"],
    "region": ["{} = 'N'", "{} <> 'S'"],
    "verified": ["{}", "NOT {}"],
    "category": ["{} = 'electronics'", "{} IN ('toys', 'food')"],
    "price": ["{} < 100"],
    "ms": ["{} < 500", "{} > 2500"],
    "ts": ["hour({}) < 6"],
    "page": ["{} LIKE '/toys/%'"],
}
EXPRESSIONS = {
    "BIGINT": [("{} % 100", "BIGINT"), ("coalesce({}, -5)", "BIGINT"), ("CAST({} AS STRING)", "STRING")],
    "INT": [("{} + 1", "INT"), ("CASE WHEN {} > 3 THEN 'high' ELSE 'low' END", "STRING")],
    "STRING": [("substr({}, 1, 2)", "STRING"), ("upper({})", "STRING"), ("length({})", "INT")],
    "DECIMAL": [("{} * 3", "DECIMAL"), ("CAST({} AS INT)", "INT")],
    "DOUBLE": [("floor({})", "BIGINT")],
    "DATE": [("dayofweek({})", "INT"), ("date_add({}, 3)", "DATE")],
    "TIMESTAMP": [("to_date({})", "DATE"), ("hour({})", "INT")],
    "BOOLEAN": [("NOT {}", "BOOLEAN")],
}
ADAPTIVE = "spark.sql.adaptive."
# Each setting's chance of being set, and its values.
SETTINGS: dict[str, tuple[float, list[object]]] = {
    "spark.default.parallelism": (1, [2, 8, 8, 24]),
    "spark.shuffle.compress": (0.8, ["false"]),
    "spark.sql.files.maxPartitionBytes": (1, ["256k", "512k", "1m", "4m"]),
    "spark.sql.files.openCostInBytes": (0.9, ["16k", 0]),
    "spark.sql.shuffle.partitions": (1, [3, 8, 16, 20, 31, 50]),
    "spark.sql.autoBroadcastJoinThreshold": (0.95, [-1, -1, -1, "20k", "100k", "600k"]),
    "spark.sql.join.preferSortMergeJoin": (0.08, ["false"]),
    "spark.sql.ansi.enabled": (0.1, ["false"]),
    ADAPTIVE + "enabled": (0.1, ["false"]),
    ADAPTIVE + "advisoryPartitionSizeInBytes": (0.95, ["32k", "128k", "256k", "1m"]),
    ADAPTIVE + "autoBroadcastJoinThreshold": (0.15, ["10k", "200k"]),
    ADAPTIVE + "coalescePartitions.enabled": (0.08, ["false"]),
    ADAPTIVE + "coalescePartitions.minPartitionSize": (0.9, ["1k", "16k", "100k"]),
    ADAPTIVE + "coalescePartitions.minPartitionNum": (0.08, [1, 5, 30]),
    ADAPTIVE + "coalescePartitions.initialPartitionNum": (0.08, [12, 64]),
    ADAPTIVE + "coalescePartitions.parallelismFirst": (0.25, ["false"]),
    ADAPTIVE + "skewJoin.skewedPartitionThresholdInBytes": (0.95, ["16k", "128k", "512k"]),
    ADAPTIVE + "skewJoin.skewedPartitionFactor": (0.3, [1.5, 2, 10]),
    ADAPTIVE + "forceOptimizeSkewedJoin": (0.15, ["true"]),
    ADAPTIVE + "localShuffleReader.enabled": (0.1, ["false"]),
    ADAPTIVE + "maxShuffledHashJoinLocalMapThreshold": (0.1, ["256k", "2m"]),
    ADAPTIVE + "nonEmptyPartitionRatioForBroadcastJoin": (0.05, [0, 0.9]),
}


@dataclass(frozen=True)
class Column:
    sql: str
    kind: str
    source: str = ""  # the table column that it still is, which says what filters make sense


def columns_of(table: str, alias: str) -> list[Column]:
    fields = (field.split() for field in tables.SCHEMAS[table].split(", "))
    return [Column(f"{alias}.{name}", kind.split("(")[0], name) for name, kind in fields]


def listed(columns: Sequence[Column]) -> str:
    return ", ".join(column.sql for column in columns)


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.used: set[str] = set()
        self.names = 0

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def some(self, columns: Sequence[Column], most: int) -> list[Column]:
        return self.random.sample(columns, min(len(columns), self.random.randint(1, most)))

    def name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def predicate(self, columns: Sequence[Column]) -> str:
        def one() -> str:
            column = self.random.choice([c for c in columns if c.source in PREDICATES] or columns)
            return self.random.choice(PREDICATES.get(column.source, ["{} IS NOT NULL"])).format(column.sql)

        return f"({one()} OR {one()})" if self.chance(0.15) else one()

    def computed(self, column: Column) -> Column:
        template, kind = self.random.choice(EXPRESSIONS[column.kind])
        return Column(template.format(column.sql), kind) if self.chance(0.25) else column

    def aggregate(self, columns: Sequence[Column], *, distinct: bool) -> Column:
        column = self.random.choice(columns)
        options = [("count(*)", "BIGINT"), ("count({})", "BIGINT"), ("min({})", column.kind), ("max({})", column.kind)]
        if column.kind in ("BIGINT", "INT", "DECIMAL", "DOUBLE"):
            total = "BIGINT" if column.kind == "INT" else column.kind
            options += 2 * [("sum({})", total), ("avg({})", "DECIMAL" if column.kind == "DECIMAL" else "DOUBLE")]
        if distinct and column.kind != "DOUBLE":
            options += 2 * [("count(DISTINCT {})", "BIGINT")]
        template, kind = self.random.choice(options)
        return Column(template.format(column.sql), kind)

    def factor(self, table: str, keys: Sequence[str], *, unique: bool) -> tuple[str, str, list[Column]]:
        """A table or a subquery on it that keeps `keys`; with `unique`, one that has each key once."""
        self.used.add(table)
        alias, inner = self.name("t"), columns_of(table, table)
        where = f" WHERE {self.predicate(inner)}" if self.chance(0.5) else ""
        if unique or self.chance(0.08):
            value, kept = self.aggregate(inner, distinct=False), [c for c in inner if c.source in keys]
            columns = [replace(c, sql=f"{alias}.{c.source}") for c in kept] + [Column(f"{alias}.v", value.kind)]
            query = f"SELECT {listed(kept)}, {value.sql} AS v FROM {table}{where} GROUP BY {listed(kept)}"
        elif self.chance(0.25):
            hints = ["", "", "", f"/*+ REPARTITION({keys[0]}) */ ", f"/*+ REPARTITION(12, {keys[0]}) */ "]
            columns, query = columns_of(table, alias), f"SELECT {self.random.choice(hints)}* FROM {table}{where}"
        else:
            return f"{table} {alias}", alias, columns_of(table, alias)
        return f"({query}) {alias}", alias, columns

    def source(self) -> tuple[str, str, list[Column]]:
        """Hints, the FROM and WHERE clauses, and the columns that they offer."""
        fact = self.random.choice(["orders", "orders", "orders", "orders_by_user", "clicks"])
        links = [self.random.choice(LINKS[fact]) for _ in range(self.random.choice([0, 1, 1, 1, 1, 2, 2, 3]))]
        text, first, columns = self.factor(
            fact, [key for link in links for key in link[0]] or ["user_id"], unique=False
        )
        hints, conditions = [], []
        for position, (own, table, theirs) in enumerate(links):
            other, alias, more = self.factor(table, theirs, unique=table in LINKS)
            operator = "<=>" if self.chance(0.04) else "="
            on = " AND ".join(f"{first}.{a} {operator} {alias}.{b}" for a, b in zip(own, theirs, strict=True))
            on += f" AND {self.predicate(self.random.choice([columns, more]))}" if self.chance(0.15) else ""
            kind = self.random.choice(5 * ["JOIN"] + 3 * ["LEFT JOIN"] + ["RIGHT JOIN", "FULL JOIN", "test", "test"])
            if kind == "test":
                form = self.random.choice(["LEFT SEMI JOIN", "LEFT ANTI JOIN", "EXISTS", "NOT EXISTS", "IN"])
                if form.endswith("JOIN"):
                    text += f" {form} {other} ON {on}"
                elif form == "IN":
                    conditions.append(f"{first}.{own[0]} IN (SELECT {alias}.{theirs[0]} FROM {other})")
                else:
                    conditions.append(f"{form} (SELECT 1 FROM {other} WHERE {on})")
                continue
            swapped = position == 0 and self.chance(0.3)
            text = f"{other} {kind} {text} ON {on}" if swapped else f"{text} {kind} {other} ON {on}"
            columns += more
            if self.chance(0.12):
                hints.append(f"{self.random.choice(['BROADCAST', 'MERGE', 'SHUFFLE_HASH'])}({alias})")
        conditions += [self.predicate(columns) for _ in range(self.random.choice([0, 0, 1, 1, 2]))]
        where = f"\nWHERE {' AND '.join(conditions)}" if conditions else ""
        return f"/*+ {', '.join(hints)} */ " if hints else "", f"FROM {text}{where}", columns

    def select(self, hints: str, source: str, columns: list[Column]) -> tuple[str, list[Column]]:
        """One SELECT over `source`, and its columns."""
        exact = [column for column in columns if column.kind != "DOUBLE"] or [Column("1", "INT")]
        keys = [c for c in exact if c.source.endswith("_id") or c.source in ("city", "dt", "region")] or exact
        shape, tail = self.random.choice(["rows", "rows", "group", "group", "group", "total", "distinct", "window"]), ""
        items = [self.computed(column) for column in self.some(exact if shape == "distinct" else columns, 3)]
        if shape in ("group", "total"):
            groups = list(dict.fromkeys(map(self.computed, self.some(keys, 2)))) if shape == "group" else []
            distinct = self.chance(0.3)
            items = groups + [self.aggregate(columns, distinct=distinct) for _ in range(self.random.randint(1, 3))]
            style = self.random.choice(10 * ["{}"] + ["ROLLUP({})", "CUBE({})"])
            tail = f"\nGROUP BY {style.format(listed(groups))}" if groups else ""
            tail += " HAVING count(*) > 2" if groups and self.chance(0.15) else ""
        elif shape == "window":
            partition, order = self.random.choice(keys).sql, self.random.choice(exact).sql
            function = self.random.choice(["rank()", "dense_rank()", "count(*)", f"max({order})"])
            ordered = f" ORDER BY {order}" if "rank" in function or self.chance(0.3) else ""
            items.append(Column(f"CAST({function} OVER (PARTITION BY {partition}{ordered}) AS STRING)", "STRING"))
            if "rank" in function:
                items[-1] = Column(f"{function} OVER (PARTITION BY {partition}{ordered})", "INT", "vip_level")
        elif shape == "rows" and not hints and self.chance(0.2):
            hints = f"/*+ {self.random.choice(['REBALANCE', 'REPARTITION'])}(c{self.names + 1}) */ "
        named = [replace(item, sql=self.name("c")) for item in items]
        chosen = ", ".join(f"{item.sql} AS {name.sql}" for item, name in zip(items, named, strict=True))
        return f"SELECT {hints}{'DISTINCT ' if shape == 'distinct' else ''}{chosen}\n{source}{tail}", named

    def query(self) -> str:
        text, columns = self.select(*self.source())
        if self.chance(0.08):
            text = f"{text}\nUNION{self.random.choice([' ALL', ' ALL', ''])}\nSELECT * FROM ({text}) u"
            text += f" WHERE {self.predicate(columns)}"
        if self.chance(0.3):
            where = f" WHERE {self.predicate(columns)}" if self.chance(0.5) else ""
            text, columns = self.select("", f"FROM ({text}) {self.name('q')}{where}", columns)
        if self.chance(0.2) and all(column.kind != "DOUBLE" for column in columns):
            text += f"\nORDER BY {listed(columns)}{' LIMIT 50' if self.chance(0.6) else ''}"
        return text

    def script(self, seed: int) -> str:
        lines = [f"-- Random query {seed}."]
        lines += [
            f"SET {key}={self.random.choice(values)};"
            for key, (share, values) in SETTINGS.items()
            if self.chance(share)
        ]
        query = self.query()
        for table in sorted(self.used):
            options = f"USING csv OPTIONS (path 'data/{table}.csv', header 'true');"
            lines += [f"CREATE TEMPORARY VIEW {table} ({tables.SCHEMAS[table]})", options]
        return "\n".join([*lines, f"{query};\n"])


def script(seed: int) -> str:
    return Writer(seed).script(seed)
