def test_a_misspelt_abstract_column_is_pointed_out(library, tmp_path):
    sheet = tmp_path / "sheet.csv"
    sheet.write_text("Title,Abstact\nMoss,Moss grows on roofs.\nTides,Tides rise twice a day.\n")
    assert "--column abstract=NAME" in library.add(sheet).notes[0]
    mended = library.add(sheet, columns={"abstract": "Abstact"})
    assert (mended.updated, mended.notes) == (2, [])
