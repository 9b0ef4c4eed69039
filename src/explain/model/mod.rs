//! A model as tables, with the values that falsify its conjectures.

mod counterexample;
mod first_order;
mod higher_order;
mod layout;

/// A table with more cells lists only those that differ from the rest.
const MAX_CELLS: u64 = 1 << 12;
/// The search for falsifying values evaluates the conjecture no more often.
const MAX_TRIALS: usize = 20_000;

#[derive(Clone, Debug)]
pub struct Tables {
    /// Each finite sort's name, and those of its elements.
    domains: Vec<(String, Vec<String>)>,
    tables: Vec<Table>,
    pub counterexamples: Vec<Counterexample>,
}

#[derive(Clone, Debug)]
struct Table {
    name: String,
    /// Of its arguments.
    sorts: Vec<String>,
    is_predicate: bool,
    /// Whether it has a row for every list of arguments. They are then in lexical order.
    is_whole: bool,
    rows: Vec<(Vec<String>, String)>,
    default: Option<String>,
}

/// A conjecture that is false.
#[derive(Clone, Debug)]
pub struct Counterexample {
    pub conjecture: String,
    /// Of its outer variables, if they were found.
    values: Vec<(String, String)>,
    /// If it is an equation: each side at those values, and what it comes to.
    sides: Option<[(String, String); 2]>,
}

impl Tables {
    pub fn elements(&self, sort: &str) -> Option<&[String]> {
        self.domains.iter().find(|it| it.0 == sort).map(|it| &it.1[..])
    }

    pub fn value(&self, symbol: &str, arguments: &[String]) -> Option<&str> {
        let mut tables =
            self.tables.iter().filter(|it| it.name == symbol && it.sorts.len() == arguments.len());
        let Table { sorts, rows, default, .. } = tables.next()?;
        let exists =
            |(sort, it): (&String, _)| self.elements(sort).is_none_or(|all| all.contains(it));
        let row = rows.iter().find(|it| it.0 == arguments).map(|it| &*it.1);
        row.or(default.as_deref().filter(|_| sorts.iter().zip(arguments).all(exists)))
    }
}

/// Numbers, unless they could be taken for those of another sort. No plain symbol has a `#`.
fn element_names(sort: &str, size: u32, is_only_sort: bool) -> Vec<String> {
    let stem =
        if is_only_sort { String::new() } else { format!("{}#", sort.trim_start_matches('$')) };
    (0..size).map(|it| format!("{stem}{it}")).collect()
}

fn truth(value: u32) -> String {
    (value == 1).to_string()
}
