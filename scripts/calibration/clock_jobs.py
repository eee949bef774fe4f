"""The jobs that the clock is fitted to, and those that judge it. The two sets share no table."""

from .jobs import (
    AQE_OFF,
    AQE_ON,
    BY_HAND,
    COUNTRY,
    DATE,
    MEASURE,
    MONEY,
    Job,
    integer,
    key,
    scenario,
    sequence,
    table,
    text,
)

TABLES = [
    table("narrow", 5_000_000, id=sequence(), k=key(300_000, hot=0.5), u=key(300_000), v=MONEY),
    table("wide", 2_000_000, id=sequence(), k=key(300_000, hot=0.3), day=DATE, x=MEASURE, a=text(30), b=text(120)),
    table("named", 3_000_000, s=key(200_000, zipf=1.1, prefix="name_"), n=integer(40), c=COUNTRY, v=MONEY, day=DATE),
    table("numbers", 300_000, k=sequence(), label=text(20), n=integer(100)),
    table("names", 200_000, s=sequence(prefix="name_"), label=text(12)),
    table("pairs", 1_200_000, k=key(300_000), x=MEASURE),
    table("tiny", 20_000, k=sequence(), c=COUNTRY),
    table("orders", 4_000_000, id=sequence(), user_id=key(100_000, hot=0.75), amount=MONEY, day=DATE, note=text(24)),
    table("sales", 3_000_000, id=sequence(), shop=key(50_000, zipf=1.5, prefix="shop_"), amount=MONEY, n=integer(9)),
    table("clicks", 6_000_000, user_id=key(100_000, nulls=0.6), page=key(5000, zipf=1.0), ms=integer(5000)),
    table("payments", 3_000_000, account_id=key(600_000), user_id=key(100_000), amount=MONEY, country=COUNTRY),
    table("logs", 2_000_000, id=sequence(), user_id=key(100_000, hot=0.5), score=MEASURE, message=text(80)),
    table("users", 100_000, user_id=sequence(), name=text(14), country=COUNTRY, level=integer(200)),
    table("shops", 50_000, shop=sequence(prefix="shop_"), name=text(16), country=COUNTRY),
    table("accounts", 600_000, account_id=sequence(), owner=text(24), opened=DATE),
    table("devices", 300_000, user_id=key(100_000), model=integer(300)),
]
SETTINGS: dict[str, object] = {
    "shuffle.partitions": 64,
    "files.maxPartitionBytes": "16m",
    "adaptive.advisoryPartitionSizeInBytes": "4m",
    "adaptive.skewJoin.skewedPartitionThresholdInBytes": "4m",
    "autoBroadcastJoinThreshold": -1,
}
EVERY_LANE = (AQE_OFF, AQE_ON, BY_HAND)


def job(name: str, sql: str, lanes: tuple[int, ...], salts: int = 8, partitions: int = 64, **more: object) -> Job:
    """The keys of `more` are settings."""
    settings = SETTINGS | {"shuffle.partitions": partitions} | more
    return Job(name, scenario(TABLES, sql, settings, salting={"salts": salts}), lanes)


def held_out(name: str, sql: str, salts: int = 8, partitions: int = 64, **more: object) -> Job:
    return job(name, sql, EVERY_LANE, salts, partitions, **more)


OFF, ON, BOTH = (AQE_OFF,), (AQE_ON,), (AQE_OFF, AQE_ON)
WARM_UP = [
    job("joins", "SELECT t.c, sum(p.x) FROM pairs p JOIN tiny t ON p.k = t.k GROUP BY t.c", EVERY_LANE),
    job("texts", "SELECT m.label, max(d.day), sum(d.v) FROM named d JOIN names m USING (s) GROUP BY m.label", BOTH),
]
FITTED = [
    job("scan-one-field", "SELECT k FROM wide", OFF),
    job("scan-all-fields", "SELECT * FROM wide", OFF),
    job("scan-narrow", "SELECT id, k, u FROM narrow", OFF),
    job("scan-decimals", "SELECT v, day FROM named", OFF),
    job("compute", "SELECT id % 7, k + u, k * 3, u - id, id % 11 + k FROM narrow WHERE u > 9", OFF),
    job("join-hot", "SELECT a.id, a.v, n.label FROM narrow a JOIN numbers n USING (k)", EVERY_LANE),
    job("join-even", "SELECT a.id, n.n FROM narrow a JOIN numbers n ON a.u = n.k", BOTH, partitions=200),
    job("join-wide", "SELECT w.id, w.a, w.b, n.label FROM wide w JOIN numbers n USING (k)", EVERY_LANE, salts=4),
    job("join-text", "SELECT d.v, d.c, m.label FROM named d JOIN names m USING (s)", EVERY_LANE),
    job("join-many", "SELECT a.id, p.x FROM narrow a JOIN pairs p ON a.u = p.k", OFF, partitions=16),
    job("join-many-blocks", "SELECT p.x, n.label FROM pairs p JOIN numbers n USING (k)", BOTH, partitions=600),
    job("join-hashed", "SELECT /*+ SHUFFLE_HASH(p) */ a.id, p.x FROM narrow a JOIN pairs p ON a.u = p.k", ON),
    job("join-broadcast", "SELECT /*+ BROADCAST(n) */ a.id, n.label FROM narrow a JOIN numbers n ON a.u = n.k", ON),
    job("join-group", "SELECT n.n, count(*), sum(a.v) FROM narrow a JOIN numbers n USING (k) GROUP BY n.n", BOTH),
    job("group-few", "SELECT n, count(*), sum(v), max(v), min(v), avg(v) FROM named GROUP BY n", OFF, partitions=200),
    job("group-many", "SELECT u, count(*), sum(v) FROM narrow GROUP BY u", EVERY_LANE),
    job("group-text", "SELECT s, n, count(*) FROM named GROUP BY s, n", BOTH),
    job("group-distinct", "SELECT day, count(DISTINCT k) FROM wide GROUP BY day", ON),
    job("window", "SELECT id, row_number() OVER (PARTITION BY k ORDER BY u) FROM narrow", OFF),
    job("repartition", "SELECT /*+ REPARTITION(8, id) */ id, b FROM wide", OFF),
]
ORDERS = "FROM orders o JOIN users u USING (user_id)"
SALES = "FROM sales a JOIN shops s USING (shop)"
HELD_OUT = [
    held_out("hot-orders", f"SELECT o.id, o.amount, u.name {ORDERS}"),
    held_out("hot-orders-wide", f"SELECT o.*, u.country {ORDERS}", salts=16, partitions=200),
    held_out("hot-orders-by-country", f"SELECT u.country, sum(o.amount) {ORDERS} GROUP BY u.country"),
    held_out("hot-orders-by-user", f"SELECT user_id, max(u.level), count(*) {ORDERS} GROUP BY user_id", salts=16),
    held_out("hot-orders-filtered", f"SELECT o.id, u.name {ORDERS} WHERE o.amount < 100"),
    held_out("zipf-sales", f"SELECT a.id, a.amount, s.name {SALES}"),
    held_out("zipf-sales-by-country", f"SELECT s.country, a.n, count(*) {SALES} GROUP BY s.country, a.n", salts=16),
    held_out("zipf-sales-many-salts", f"SELECT a.id, s.name {SALES}", salts=100),
    held_out("null-clicks", "SELECT c.page, c.ms, u.country FROM clicks c LEFT JOIN users u USING (user_id)"),
    held_out("null-clicks-inner", "SELECT c.ms, u.name FROM clicks c JOIN users u USING (user_id)", salts=32),
    held_out("even-accounts", "SELECT p.amount, a.owner FROM payments p JOIN accounts a USING (account_id)"),
    held_out("even-users", "SELECT p.amount, u.level FROM payments p JOIN users u USING (user_id)", partitions=400),
    held_out("even-devices", "SELECT p.country, d.model FROM payments p JOIN devices d USING (user_id)", salts=16),
    held_out("hot-logs", "SELECT l.id, l.message, u.name FROM logs l JOIN users u USING (user_id)", partitions=32),
    held_out("hot-logs-devices", "SELECT l.score, d.model FROM logs l LEFT JOIN devices d USING (user_id)", salts=4),
    held_out(
        "small-after-filter",
        "SELECT p.amount, a.owner FROM payments p JOIN accounts a USING (account_id) WHERE a.opened = '2026-07-04'",
        autoBroadcastJoinThreshold="4m",
    ),
    held_out("group-hot", "SELECT user_id, count(*), sum(amount) FROM orders GROUP BY user_id"),
    held_out("group-zipf", "SELECT shop, max(amount) FROM sales GROUP BY shop", salts=16, partitions=200),
    held_out("group-pages", "SELECT page, count(*), avg(ms) FROM clicks GROUP BY page", salts=32),
    held_out("group-accounts", "SELECT account_id, sum(amount) FROM payments GROUP BY account_id"),
    held_out("group-countries", "SELECT country, count(*), min(amount) FROM payments GROUP BY country"),
]
