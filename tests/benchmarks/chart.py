"""The cost benchmark as stacked bars, in SVG."""

GROUPS = {
    "Table writes": ("#3b5bdb", ["Table writes"]),
    "Table reads": ("#91a7ff", ["Table reads"]),
    "Storage, backups": ("#0ca678", ["Storage for 30 days", "Backups for 30 days"]),
    "API": ("#f59f00", ["API calls"]),
    "Lambda, logs": (
        "#e8590c",
        ["Lambda requests", "Lambda time, intake", "Lambda time, worker", "Logs"],
    ),
    "SQS": ("#868e96", ["SQS requests"]),
}
LEFT, TOP, ROW, PIXELS_A_DOLLAR = 170, 40, 32, 50


def cost_chart(bills):
    parts = ['<text x="12" y="24" font-weight="bold">USD per million deliveries</text>']
    for row, (load, bill) in enumerate(bills.items()):
        x, y = LEFT, TOP + row * ROW
        parts.append(f'<text x="{LEFT - 10}" y="{y + 16}" text-anchor="end">{load}</text>')
        for colour, lines in GROUPS.values():
            width = round(sum(bill[line] for line in lines) * PIXELS_A_DOLLAR)
            parts.append(f'<rect x="{x}" y="{y}" width="{width}" height="22" fill="{colour}"/>')
            x += width
        parts.append(f'<text x="{x + 8}" y="{y + 16}">${sum(bill.values()):.2f}</text>')
    x, y = 12, TOP + len(bills) * ROW + 8
    for name, (colour, _) in GROUPS.items():
        parts.append(f'<rect x="{x}" y="{y}" width="12" height="12" fill="{colour}"/>')
        parts.append(f'<text x="{x + 17}" y="{y + 11}">{name}</text>')
        x += 40 + 7 * len(name)
    size = f'width="740" height="{y + 26}"'
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    )
    return "\n".join([head, f'<rect {size} fill="white"/>', *parts, "</svg>\n"])
