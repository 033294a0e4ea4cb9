//! The experiment's plots: a panel for each number of areas, on a logarithmic scale, above a legend.

use super::experiment::AREAS;
use plotters::prelude::*;
use std::error::Error;
use std::path::Path;

/// From Okabe and Ito's palette, which colour-blind readers can tell apart. The first four are ours.
const COLORS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(0, 158, 115),
    RGBColor(230, 159, 0),
    RGBColor(213, 94, 0),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];
const FONT: &str = "sans-serif";
const LEGEND_COLUMNS: usize = 4;

pub struct Line {
    pub name: String,
    /// Picks the colour and the place in the legend.
    pub style: usize,
    /// Areas, points of interest, and a value that is infinite if it is beyond the limit.
    pub points: Vec<(u32, u32, f64)>,
}

pub struct Plot {
    pub label: &'static str,
    pub tick: fn(f64) -> String,
    pub limit: Option<f64>,
    pub lines: Vec<Line>,
}

impl Plot {
    pub fn draw(&self, path: &Path) -> Result<(), Box<dyn Error>> {
        let page = SVGBackend::new(path, (1020, 470)).into_drawing_area();
        page.fill(&WHITE)?;
        let (panels, legend) = page.split_vertically(410);
        let values = self.lines.iter().flat_map(|line| line.points.iter().map(|point| point.2));
        let values = values.filter(|value| value.is_finite()).chain(self.limit);
        let bottom = 10f64.powf(values.clone().fold(f64::INFINITY, f64::min).log10().floor());
        let top = values.fold(0.0, f64::max);
        for (panel, areas) in panels.split_evenly((1, AREAS.len())).iter().zip(AREAS) {
            let mut chart = ChartBuilder::on(panel)
                .caption(format!("{areas} areas"), (FONT, 20))
                .margin(12)
                .x_label_area_size(42)
                .y_label_area_size(72)
                .build_cartesian_2d(0u32..100, (bottom..2.0 * top).log_scale())?;
            chart
                .configure_mesh()
                .light_line_style(TRANSPARENT)
                .bold_line_style(RGBColor(225, 225, 225))
                .x_labels(6)
                .y_labels(8)
                .y_label_formatter(&|value| (self.tick)(*value))
                .label_style((FONT, 15))
                .x_desc("Points of interest")
                .y_desc(if areas == AREAS[0] { self.label } else { "" })
                .draw()?;
            if let Some(limit) = self.limit {
                let grey = RGBColor(120, 120, 120).into();
                chart.draw_series(DashedLineSeries::new([(0, limit), (100, limit)], 6, 4, grey))?;
            }
            for line in &self.lines {
                let style = COLORS[line.style].stroke_width(2);
                let points = line.points.iter().filter(|point| point.0 == areas);
                chart
                    .draw_series(LineSeries::new(points.clone().map(|(_, x, y)| (*x, y.min(top))), style))?;
                let beyond = points.filter(|point| point.2.is_infinite());
                chart.draw_series(beyond.map(|(_, x, _)| Cross::new((*x, top), 5, style)))?;
            }
        }
        for Line { name, style, .. } in &self.lines {
            let (x, y) =
                (84 + 235 * (style % LEGEND_COLUMNS) as i32, 14 + 24 * (style / LEGEND_COLUMNS) as i32);
            legend.draw(&PathElement::new([(x, y), (x + 20, y)], COLORS[*style].stroke_width(2)))?;
            legend.draw(&Text::new(name.as_str(), (x + 26, y - 6), (FONT, 15)))?;
        }
        Ok(page.present()?)
    }
}
