from openpyxl import load_workbook


def test_the_demo_goes_from_articles_to_a_table(cli, tmp_path):
    run = cli("demo", "--out", tmp_path)
    assert run.status == 0 and "[Nora Fenwick PER]" in run.out
    rows = {row[:3] for row in load_workbook(tmp_path / "names.xlsx").worksheets[0].values}
    assert {("Nora Fenwick", "PER", 3), ("Northgate Shipping", "ORG", 3)} <= rows
    assert "add --force" in cli("demo", "--out", tmp_path).err
