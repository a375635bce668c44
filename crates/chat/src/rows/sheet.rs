//! A sheet's rows as a skill's arguments. The whole file is checked before any row runs.

use std::collections::BTreeMap;

use tabhand_documents::{File, Sheet, Table};
use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::replay::{RowState, RowsOptions, same_name};
use tabhand_protocol::text::clip_line;
use tabhand_protocol::{Error, ErrorCode, Result};
use tabhand_skills::traces::Replayable;

use crate::files::sheets;

/// Enough to see what is wrong with a file.
const MOST_FAULTS_TOLD: usize = 10;
/// What `--output` adds to each row.
pub const RESULT_COLUMNS: [&str; 3] = ["state", "error", "value"];

pub struct Rows {
    pub sheet: Sheet,
    /// The place of each parameter's column.
    columns: BTreeMap<String, usize>,
    /// Each row's, if the sheet is what `--output` wrote.
    pub written_states: Vec<RowState>,
}

impl Rows {
    pub async fn read(file: File, skill: &Replayable, options: &RowsOptions) -> Result<Self> {
        let name = file.name.clone();
        let (mut sheet, _) = sheets::sheet_in(file, options.sheet.as_deref()).await?;
        if let Some(row) = sheet.total_row() {
            let message = format!("row {row} of {name} seems to be a total of the others, so no row was run");
            return Err(
                Error::new(ErrorCode::InvalidParams, message).with_hint("Delete it. If it is a real row, move it up.")
            );
        }
        let written_states = take_results(&mut sheet.table).unwrap_or_default();
        if sheet.table.rows.is_empty() {
            let error = Error::new(ErrorCode::InvalidParams, format!("{name} has no rows"));
            return Err(error.with_hint("Put the columns' names in its first row, and the values below."));
        }
        let rows = Self { columns: columns_of(&name, &sheet.table.headers, skill, options)?, sheet, written_states };
        rows.check(&name, skill, options).map(|()| rows)
    }

    pub fn numbers(&self) -> &[u32] {
        &self.sheet.row_numbers
    }

    /// What row `index` gives each parameter that has a column.
    pub fn cells(&self, index: usize) -> BTreeMap<String, String> {
        let cell = |place: &usize| self.sheet.table.rows[index].get(*place).map_or("", |cell| cell.trim()).to_owned();
        self.columns.iter().map(|(parameter, place)| (parameter.clone(), cell(place))).collect()
    }

    /// With those that are the same for all rows.
    pub fn arguments(&self, index: usize, options: &RowsOptions) -> BTreeMap<String, String> {
        self.cells(index).into_iter().chain(options.arguments.clone()).collect()
    }

    pub fn headers_by_parameter(&self) -> BTreeMap<String, String> {
        self.columns
            .iter()
            .map(|(parameter, place)| (parameter.clone(), self.sheet.table.headers[*place].clone()))
            .collect()
    }

    fn check(&self, name: &str, skill: &Replayable, options: &RowsOptions) -> Result<()> {
        let needed = if options.allow_empty { Vec::new() } else { skill.missing(|_| false, false) };
        let headers = self.headers_by_parameter();
        let mut faults = Vec::new();
        for (index, number) in self.numbers().iter().enumerate() {
            let cells = self.cells(index);
            let empty = needed.iter().filter(|parameter| cells.get(**parameter).is_some_and(String::is_empty));
            let empty: Vec<_> = empty.map(|parameter| format!("{:?}", headers[*parameter])).collect();
            if !empty.is_empty() {
                faults.push(format!("row {number} has nothing in {}", empty.join(" and ")));
                continue;
            }
            match skill.plan(&self.arguments(index, options), options.keep_rest, false) {
                Err(error) if error.code == ErrorCode::InvalidParams => faults.push(format!("row {number}: {error}")),
                planned => drop(planned?),
            }
        }
        if faults.is_empty() {
            return Ok(());
        }
        let more = if faults.len() > MOST_FAULTS_TOLD {
            format!("\nand {} more", faults.len() - MOST_FAULTS_TOLD)
        } else {
            String::new()
        };
        faults.truncate(MOST_FAULTS_TOLD);
        Err(Error::new(ErrorCode::MissingArguments, format!("no row of {name} was run:\n{}{more}", faults.join("\n")))
            .with_hint("Mend those rows, or say that empty cells are meant.")
            .and_remedy(Remedy::flag("--allow-empty")))
    }
}

/// People mend a row where they saw its error, and run that file. Its rows that are done must not run again.
fn take_results(table: &mut Table) -> Option<Vec<RowState>> {
    let start = table.headers.len().checked_sub(RESULT_COLUMNS.len())?;
    let names = table.headers[start..].iter().map(|header| header.trim_start_matches("replay "));
    if !names.eq(RESULT_COLUMNS) {
        return None;
    }
    let state_of = |row: &Vec<String>| match row[start].trim() {
        "" => Some(RowState::Pending),
        written => serde_json::from_value(written.into()).ok(),
    };
    let states = table.rows.iter().map(state_of).collect::<Option<_>>()?;
    table.headers.truncate(start);
    table.rows.iter_mut().for_each(|row| row.truncate(start));
    Some(states)
}

fn columns_of(
    file: &str,
    headers: &[String],
    skill: &Replayable,
    options: &RowsOptions,
) -> Result<BTreeMap<String, usize>> {
    let listed = clip_line(&headers.join(", "), 500);
    let invalid = |message: String| Error::new(ErrorCode::InvalidParams, message);
    let mut columns = BTreeMap::new();
    for (key, header) in &options.columns {
        let parameter = if skill.takes_any_argument() { Some(key.as_str()) } else { skill.parameter_named(key) };
        let parameter = parameter.ok_or_else(|| invalid(format!("{} has no parameter {key:?}", skill.info.name)))?;
        let place = headers.iter().position(|known| same_name(known.trim(), header.trim()));
        columns.insert(
            parameter.to_owned(),
            place.ok_or_else(|| invalid(format!("{file} has no column {header:?}. It has: {listed}")))?,
        );
    }
    let is_fixed = |name: &str| options.arguments.keys().any(|key| skill.parameter_named(key).unwrap_or(key) == name);
    let chosen = columns.clone();
    for (place, header) in headers.iter().enumerate().filter(|(_, header)| !header.trim().is_empty()) {
        let parameter = if skill.takes_any_argument() { Some(header.trim()) } else { skill.parameter_named(header) };
        let Some(parameter) = parameter.filter(|name| !chosen.contains_key(*name) && !is_fixed(name)) else { continue };
        if let Some(earlier) = columns.insert(parameter.to_owned(), place) {
            return Err(invalid(format!(
                "the columns {:?} and {header:?} of {file} both fit {parameter}",
                headers[earlier]
            ))
            .with_hint("Rename one, or say which is meant.")
            .and_remedy(Remedy::flag("--column NAME=HEADER")));
        }
    }
    let missing = skill.missing(|name| columns.contains_key(name) || is_fixed(name), options.keep_rest);
    if missing.is_empty() && !columns.is_empty() {
        return Ok(columns);
    }
    let wanted = if missing.is_empty() { format!("any parameter of {}", skill.info.name) } else { missing.join(", ") };
    Err(Error::new(
        ErrorCode::MissingArguments,
        format!("{file} has no column for {wanted}, so no row was run. It has: {listed}"),
    )
    .with_hint("Name a column as its parameter, or say where the values are to come from.")
    .and_remedy(Remedy::flag("--column NAME=HEADER, --arg NAME=VALUE or --keep-rest")))
}
