"""Queries on 20 million rows, which Skewlab answers from a 1% sample."""

from .jobs import AQE_ON, BY_HAND, COUNTRY, MONEY, Job, integer, key, scenario, sequence, table, text

TABLES = [
    table(
        "orders",
        20_000_000,
        id=sequence(),
        user_id=key(2_000_000, hot=0.4),
        shop_id=key(500_000, zipf=1.2, prefix="s"),
        referrer_id=key(2_000_000, nulls=0.45),
        item_id=key(40_000, zipf=0.8),
        region=integer(50),
        amount=MONEY,
    ),
    table("users", 2_000_000, user_id=sequence(), name=text(14), country=COUNTRY, level=integer(200)),
    table("shops", 500_000, shop_id=sequence(prefix="s"), name=text(16), country=COUNTRY),
    table("offers", 2_000_000, item_id=key(40_000), region=integer(50), price=MONEY),
    table("visits", 4_000_000, user_id=key(2_000_000), page=key(1000, zipf=1.0)),
]
# Spark's sizes, cut down with the data.
SETTINGS: dict[str, object] = {
    "files.maxPartitionBytes": "16m",
    "adaptive.advisoryPartitionSizeInBytes": "8m",
    "adaptive.skewJoin.skewedPartitionThresholdInBytes": "16m",
    "autoBroadcastJoinThreshold": "1m",
}
BY_USER = "FROM orders o JOIN users u ON o.user_id = u.user_id"
BY_SHOP = "FROM orders o JOIN shops s ON o.shop_id = s.shop_id"


def job(name: str, sql: str, lane: int = AQE_ON) -> Job:
    return Job(name, scenario(TABLES, sql, SETTINGS, row_budget=200_000, salting={"with_aqe": True}), (lane,))


JOBS = [
    job("hot-key", f"SELECT o.id, o.amount, u.name {BY_USER}"),
    job("zipf", f"SELECT s.country, count(*), sum(o.amount) {BY_SHOP} GROUP BY s.country"),
    job("nulls", "SELECT o.id, u.country FROM orders o LEFT JOIN users u ON o.referrer_id = u.user_id"),
    job(
        "composite-key",
        "SELECT o.amount, f.price FROM orders o JOIN offers f ON o.item_id = f.item_id AND o.region = f.region",
    ),
    job("few-groups", "SELECT region, count(*), sum(amount) FROM orders GROUP BY region"),
    job("many-groups", "SELECT user_id, count(*), sum(amount) FROM orders GROUP BY user_id"),
    job("zipf-groups", "SELECT shop_id, region, max(amount) FROM orders GROUP BY shop_id, region"),
    job(
        "many-to-many",
        "SELECT v.page, sum(o.amount) FROM orders o JOIN visits v ON o.referrer_id = v.user_id GROUP BY v.page",
    ),
    job("salted-join", f"SELECT o.id, s.name {BY_SHOP}", BY_HAND),
    job("two-phase", "SELECT item_id, count(*), sum(amount) FROM orders GROUP BY item_id", BY_HAND),
    job("distinct-count", "SELECT region, count(DISTINCT user_id) FROM orders GROUP BY region"),
    job("second-shuffle", f"SELECT o.item_id, u.country, count(*) {BY_USER} GROUP BY o.item_id, u.country"),
    job("two-joins", f"SELECT u.name, s.name {BY_USER} JOIN shops s ON o.shop_id = s.shop_id"),
]
