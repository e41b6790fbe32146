"""Seeded class lists with the names, IDs and headings that real ones have."""

SURNAMES = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘闫覃"
GIVEN = "伟芳娜敏静丽强磊军洋勇杰涛明超霞平刚华玉萍玲燕鹏辉浩宇轩梓涵欣怡子睿婷昊鑫淼喆玥"


def chinese_name(rng):
    return rng.choice(SURNAMES) + "".join(rng.choices(GIVEN, k=rng.choice([1, 2, 2])))


def class_list(rng):
    """The text of a list of 1 to 40 people, and their names."""
    count = rng.choice([1, 2, 3, rng.randint(1, 40)])
    names = list(dict.fromkeys(chinese_name(rng) for _ in range(count)))
    rows = [[str(20240001 + i), name] for i, name in enumerate(names)]
    heading = rng.choice([["学号", "姓名"], ["id", "name"]])
    rows = rng.choice([[heading, *rows], [row[1:] for row in [heading, *rows]], zip(names)])
    separator, end = rng.choice(",;\t"), rng.choice(["\n", "\r\n"])
    return end.join(map(separator.join, rows)) + rng.choice([end, ""]), names
