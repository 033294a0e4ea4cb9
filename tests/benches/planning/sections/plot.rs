//! The experiment's plots: a panel for each number of areas, and a line for each goal.

use super::experiment::{AREAS, Cell, GOALS, POINTS};
use crate::report::DOCS;
use plotters::prelude::*;
use std::error::Error;

/// From Okabe and Ito's palette, which colour-blind readers can tell apart.
const COLORS: [RGBColor; 4] =
    [RGBColor(0, 114, 178), RGBColor(0, 158, 115), RGBColor(230, 159, 0), RGBColor(213, 94, 0)];
const FONT: &str = "sans-serif";

pub fn draw(
    file: &str,
    label: &str,
    cells: &[Cell],
    value: impl Fn(&Cell) -> f64,
) -> Result<(), Box<dyn Error>> {
    let path = format!("{DOCS}/{file}");
    let page = SVGBackend::new(&path, (1020, 360)).into_drawing_area();
    page.fill(&WHITE)?;
    let top = 1.1 * cells.iter().map(&value).fold(0.0, f64::max);
    for (panel, areas) in page.split_evenly((1, AREAS.len())).iter().zip(AREAS) {
        let mut chart = ChartBuilder::on(panel)
            .caption(format!("{areas} areas"), (FONT, 20))
            .margin(12)
            .x_label_area_size(42)
            .y_label_area_size(56)
            .build_cartesian_2d(0..POINTS[POINTS.len() - 1], 0.0..top)?;
        chart
            .configure_mesh()
            .light_line_style(TRANSPARENT)
            .bold_line_style(RGBColor(225, 225, 225))
            .x_labels(6)
            .y_labels(6)
            .y_label_formatter(&|value| format!("{value:.0}"))
            .label_style((FONT, 15))
            .x_desc("Points of interest")
            .y_desc(if areas == AREAS[0] { label } else { "" })
            .draw()?;
        for (goal, (name, color)) in GOALS.into_iter().zip(COLORS).enumerate() {
            let line = cells.iter().filter(|cell| cell.areas == areas && cell.goal == goal);
            let style = color.stroke_width(2);
            chart
                .draw_series(LineSeries::new(line.map(|cell| (cell.points, value(cell))), style))?
                .label(name)
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
        }
        if areas == AREAS[0] {
            chart
                .configure_series_labels()
                .position(SeriesLabelPosition::UpperLeft)
                .label_font((FONT, 15))
                .draw()?;
        }
    }
    Ok(page.present()?)
}
