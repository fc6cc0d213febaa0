//! Tables as Parquet.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::{ArrayRef, BooleanArray, Float64Array, Int64Array, RecordBatch, StringArray};
use linklab_analysis::{Column, Row, Table, Type};
use linklab_params::{Field, Value};
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::errors::ParquetError;
use parquet::file::properties::WriterProperties;

/// Rows that are converted at a time, which bounds the memory for a long table.
const BATCH: Row = 1 << 16;

fn array(column: &Column, rows: Range<Row>) -> ArrayRef {
    let cells = rows.map(|row| column.get(row));
    match column.kind {
        Type::Bool => Arc::new(cells.map(bool::from_value).collect::<BooleanArray>()),
        Type::Int => Arc::new(cells.map(i64::from_value).collect::<Int64Array>()),
        Type::Float => Arc::new(cells.map(Value::as_f64).collect::<Float64Array>()),
        Type::Text => Arc::new(
            cells.map(|cell| if let Value::Text(text) = cell { Some(text) } else { None }).collect::<StringArray>(),
        ),
    }
}

/// The bytes of a file. They depend on the table alone.
pub fn encode(table: &Table) -> Result<Vec<u8>, ParquetError> {
    let batch = |rows: Range<Row>| {
        RecordBatch::try_from_iter_with_nullable(
            table.columns().iter().map(|column| (&column.name, array(column, rows.clone()), true)),
        )
    };
    let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch(0..0)?.schema(), Some(properties))?;
    for first in table.rows().step_by(BATCH as usize) {
        writer.write(&batch(first..table.rows().end.min(first + BATCH))?)?;
    }
    writer.into_inner()
}
