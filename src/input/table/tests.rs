use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn parse(text: &str) -> Result<Table> {
    Table::parse(&Source::new("t", text), &["group", "value"])
}

fn second_column(text: &str) -> Result<Vec<Option<f64>>> {
    parse(text)?.numbers(1)
}

fn refusal(text: &str) -> String {
    second_column(text).unwrap_err().to_string()
}

#[test]
fn one_table_saved_many_ways_reads_the_same() {
    for text in [
        "kind,score\na,1.5\nb,-1200\n",
        "\u{feff}Kind , Score\r\n a , 1.5 \r\n\r\n,,\r\nb,\u{2212}1.2e3,\r\n",
        "sep=;\nkind;score\na;1,5\nb;-1.200\n",
        "kind\tscore\na\t150 %\nb\t-1 200",
        "Results, May\nkind;score\na;1.5\n# checked twice\nb;-1'200\n",
        "Exported,today\nRows,2\n\nkind,score\na,1.5\nb,\"-1,200\"\n",
        "```csv\n\"kind\", \"score\"\n\"a\", \"1.5\"\nkind,score\nb,-1200\n```",
        "// scores\n{\"kind\":\"a\",\"score\":1.5}\n\n{\"Score\":\"-1200\",\"kind\":\"b\",}",
        "[\n{\"kind\":\"a\",\"score\":1.5},\n{\"kind\":\"b\",\n\"score\":-1200}]",
    ] {
        let table = parse(text).unwrap();
        assert_eq!((table.column("kind"), table.column("score")), (Some(0), Some(1)), "{text}");
        assert_eq!(table.rows.iter().map(|row| row.text(0)).collect::<Vec<_>>(), ["a", "b"], "{text}");
        assert_eq!(table.numbers(1).unwrap(), [Some(1.5), Some(-1200.0)], "{text}");
    }
}

#[test]
fn expected_names_find_the_header_below_a_wide_title() {
    let table = parse("Study,Spring\nvalue,group\n1,a\n").unwrap();
    assert_eq!((table.header, table.notes.len()), (vec!["value".to_owned(), "group".to_owned()], 1));
}

#[test]
fn an_ambiguous_comma_is_settled_by_its_column_or_refused() {
    assert_eq!(second_column("a\tb\nx\t1,234\ny\t0,5").unwrap(), [Some(1.234), Some(0.5)]);
    assert_eq!(second_column("a\tb\nx\t1,234\ny\t0.5").unwrap(), [Some(1234.0), Some(0.5)]);
    assert_eq!(second_column("a;b\nx;1,234").unwrap(), [Some(1.234)]);
    assert!(refusal("a\tb\nx\t1,234").starts_with("t:2: b: `1,234` could be 1.234 or 1234"));
}

#[test]
fn missing_values_are_told_from_wrong_ones() {
    assert_eq!(second_column("a,b\nv,1\nw,\nx,N/A\ny,#DIV/0!\nz").unwrap(), [Some(1.0), None, None, None, None]);
    let message = refusal("a,b\n\n\n\"two\nlines\",1\nx,about 3\ny,inf\n");
    assert!(message.contains("t:6: b: `about 3`") && message.contains("t:7: b: `inf`"), "{message}");
}

#[test]
fn damage_that_would_shift_or_swallow_cells_is_refused() {
    assert!(refusal("a,b\nx,1,5\ny,2,5\n").starts_with("t:2: more cells than the header on line 1"));
    assert!(refusal("a,b\nx,1\n\"y,2\nz,3\n").starts_with("t:3: a quote"));
    assert!(refusal("a,b,b\nx,1,2\n").contains("two columns have this name"));
    assert!(refusal("{\"a\":1}\n{\"a\":").starts_with("t:2: not valid JSON"));
    assert!(refusal(&"x,".repeat(MAX_COLUMNS + 1)).contains("limit of 2,000 columns"));
    assert!(refusal(&"{\"a\":".repeat(100_000)).contains("not valid JSON"));
}

#[test]
fn nested_objects_become_dotted_columns() {
    let table = parse("{\"id\":1,\"world\":{\"days\":5}}\n{\"version\":7}").unwrap();
    assert_eq!(table.header, ["id", "world.days", "version"]);
    assert_eq!((table.numbers(2).unwrap(), table.rows[1].line), (vec![None, Some(7.0)], 2));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_text_panics(text in "([,;\t\n\"{}\\[\\]: .%#é-]|[0-9a]{1,3}|\"a\":){0,40}") {
        if let Ok(table) = parse(&text) {
            prop_assert!(table.rows.iter().all(|row| row.cells.len() <= table.header.len()));
            (0..table.header.len()).for_each(|column| drop(table.numbers(column)));
        }
    }

    #[test]
    fn what_a_csv_writer_wrote_comes_back(
        rows in prop::collection::vec(("[a-z語][a-z,;\"\n ]{0,6}[a-z]", -1e9..1e9), 1..20),
        separator in prop::sample::select(&b",;\t"[..]),
    ) {
        let mut writer = csv::WriterBuilder::new().delimiter(separator).quote_style(csv::QuoteStyle::NonNumeric).from_writer(Vec::new());
        writer.write_record(["group", "value"]).unwrap();
        rows.iter().for_each(|row| writer.serialize(row).unwrap());
        let table = parse(&String::from_utf8(writer.into_inner().unwrap()).unwrap()).unwrap();
        let labels = table.rows.iter().map(|row| row.text(0).to_owned());
        prop_assert_eq!(labels.zip(table.numbers(1).unwrap().into_iter().flatten()).collect::<Vec<_>>(), rows);
    }
}
