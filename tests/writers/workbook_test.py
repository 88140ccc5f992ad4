import datetime
import pathlib
import zipfile

import openpyxl
import xlsxwriter
import zstandard
from sandbox import Sandbox


def save(rows, path="b.xlsx"):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)


class WorkbookTest(Sandbox):
    def test_codes_dates_and_formulas_in_both_epochs(self):
        for options in ({}, {"date_1904": True}, {"constant_memory": True}):
            with xlsxwriter.Workbook("b.xlsx", options) as book:
                sheet = book.add_worksheet()
                sheet.write("C2", "Orders of March")
                sheet.write_row("C4", ["zip", "padded", "placed", "share", "double", "note", "paid"])
                for row in (4, 5):
                    sheet.write_string(row, 2, f"0123{row}")
                    sheet.write_number(row, 3, row, book.add_format({"num_format": "00000"}))
                    sheet.write_datetime(row, 4, datetime.datetime.fromisoformat(f"2026-03-0{row} 06:30"), book.add_format({"num_format": "d/m/yy"}))
                    sheet.write_number(row, 5, 0.125, book.add_format({"num_format": '0.0% "days"'}))
                    sheet.write_formula(row, 6, "=2*F5", None, 0.25)
                    sheet.write_rich_string(row, 7, 'a, "b"; ', book.add_format({"bold": True}), "c\nd")
                    sheet.write_boolean(row, 8, row == 4)
                sheet.write_blank("Z900", None, book.add_format({"bold": True}))
            expected = {"size": 2, "column_count": 7, "min_length(zip)": 5, "min_length(padded)": 5, "freshness(placed)": 1800}
            expected |= {"sum(share)": 0.25, "sum(double)": 0.5, "max_length(note)": 11, 'size(where="paid")': 1}
            self.measures("b.xlsx", expected, "--at", "2026-03-05 07:00")

    def test_a_total_is_treated_as_in_csv(self):
        save([["shop", "sold"], ["a", 1], ["b", 2], ["Total", 3]])
        self.refuses("b.xlsx", "--totals")
        self.measures("b.xlsx", {"sum(sold)": 3}, "--totals", "drop")

    def test_a_declared_totals_row_is_known_by_any_label(self):
        with xlsxwriter.Workbook("b.xlsx") as book:
            columns = [{"header": "shop", "total_string": "Yhteensä"}, {"header": "sold", "total_function": "sum", "total_value": 3}]
            book.add_worksheet().add_table("A1:B4", {"data": [["a", 1], ["b", 2]], "columns": columns, "total_row": True})
        self.measures("b.xlsx", {"sum(sold)": 3}, "--totals", "drop")

    def test_a_cell_keeps_its_own_type(self):
        save([["kg", "price", "code"], [1.234, "1,5", "1E2"], [2.0, "2,5", "100"]])
        self.measures("b.xlsx", {"sum(kg)": 3.234, "sum(price)": 4, "count_distinct(code)": 2}, "--decimal", ",")

    def test_many_rows_cross_the_blocks_that_are_read(self):
        save([["n", "text"], *([n, f"row {n}"] for n in range(20_000))])
        self.measures("b.xlsx", {"sum(n)": 199_990_000, "count_distinct(text)": 20_000})

    def test_sheets_are_chosen_by_name_and_hidden_ones_do_not_count(self):
        book = openpyxl.Workbook()
        for name, value in (("Sheet", 1), ("Refunds", 2)):
            sheet = book[name] if name in book else book.create_sheet(name)
            sheet.append(["n"])
            sheet.append([value])
        book.save("b.xlsx")
        self.refuses("b.xlsx", "Sheet, Refunds")
        self.refuses("b.xlsx", "did you mean", "--sheet", "Refund")
        self.measures("b.xlsx", {"sum(n)": 2}, "--sheet", "refunds")
        book["Refunds"].sheet_state = "hidden"
        book.save("b.xlsx")
        self.measures("b.xlsx", {"sum(n)": 1})

    def test_what_has_no_sound_values_is_refused(self):
        save([["n"], ["=1+1"]])
        self.refuses("b.xlsx", "'A2' has never been computed")
        path = pathlib.Path("b.xlsx")
        path.write_bytes(path.read_bytes()[:-100])
        self.refuses("b.xlsx", "cut short")
        with zipfile.ZipFile("a.zip", "w") as archive:
            archive.writestr("a.csv", "n\n1\n")
        self.refuses("a.zip", "zip archive")

    def test_one_long_text_in_every_cell_is_past_the_limit(self):
        with xlsxwriter.Workbook("b.xlsx") as book:
            book.add_worksheet().write_column("A1", ["x" * 32_000] * 9000)
        self.refuses("b.xlsx", "limit of 256 MB")


class ZstdTest(Sandbox):
    def test_frames_are_joined_and_decoded(self):
        pathlib.Path("d.csv.zst").write_bytes(zstandard.compress("n,ü\n1,2\n".encode("latin-1")) + zstandard.compress(b"3,4\n"))
        self.measures("d.csv.zst", {"sum(ü)": 6}, "--encoding", "latin-1")

    def test_a_file_that_is_cut_short_or_a_bomb_is_refused(self):
        path = pathlib.Path("d.csv.zst")
        path.write_bytes(zstandard.compress(b"n\n" + b"1\n" * 200_000)[:-2])
        self.refuses("d.csv.zst", "cut short")
        path.write_bytes(zstandard.compress(b"1\n" * 2**20) * 1000)
        self.refuses("d.csv.zst", "limit of 256 MB")
