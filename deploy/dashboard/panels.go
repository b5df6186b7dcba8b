package main

import (
	"fmt"

	"github.com/grafana/grafana-foundation-sdk/go/common"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
	"github.com/grafana/grafana-foundation-sdk/go/prometheus"
	"github.com/grafana/grafana-foundation-sdk/go/stat"
	"github.com/grafana/grafana-foundation-sdk/go/timeseries"
)

var datasource = common.DataSourceRef{Type: new("prometheus"), Uid: new("${datasource}")}

// A series is a PromQL query and the template of its legend.
type series struct{ expr, legend string }

// bySession takes the maximum, since a deposed leader may report a session for a moment longer.
func bySession(gauge string) string {
	return fmt.Sprintf(`max by (session) (elicit_%s{session=~"$session"})`, gauge)
}

func rate(counter string) string { return fmt.Sprintf(`rate(elicit_%s[$__rate_interval])`, counter) }

func sessions(gauge string) series { return series{bySession(gauge), "{{session}}"} }

func total(counter, legend string) series { return series{`sum(` + rate(counter) + `)`, legend} }

func rateBy(label, counter string) series {
	return series{fmt.Sprintf(`sum by (%s) (%s)`, label, rate(counter)), "{{" + label + "}}"}
}

func quantiles(histogram string) []series {
	buckets := rateBy("le", histogram+"_bucket").expr
	return []series{
		{`histogram_quantile(0.5, ` + buckets + `)`, "median"},
		{`histogram_quantile(0.99, ` + buckets + `)`, "99th percentile"},
	}
}

func from(value float64, colour string) dashboard.Threshold {
	return dashboard.Threshold{Value: &value, Color: colour}
}

// figure is a panel with one current number. Six fill a row.
func figure(title, unit, expr string, colours ...dashboard.Threshold) *stat.PanelBuilder {
	steps := append([]dashboard.Threshold{{Color: "text"}}, colours...)
	return stat.NewPanelBuilder().Title(title).Unit(unit).Datasource(datasource).Span(4).Height(4).NoValue("0").
		GraphMode(common.BigValueGraphModeNone).
		ReduceOptions(common.NewReduceDataOptionsBuilder().Calcs([]string{"lastNotNull"})).
		Thresholds(dashboard.NewThresholdsConfigBuilder().Mode(dashboard.ThresholdsModeAbsolute).Steps(steps)).
		WithTarget(prometheus.NewDataqueryBuilder().RefId("A").Expr(expr).Instant())
}

// chart is a panel of lines over time. Three fill a row.
func chart(title, unit string, lines ...series) *timeseries.PanelBuilder {
	panel := timeseries.NewPanelBuilder().Title(title).Unit(unit).Datasource(datasource).Span(8).Height(7).Min(0).
		Tooltip(common.NewVizTooltipOptionsBuilder().Mode(common.TooltipDisplayModeMulti).Sort(common.SortOrderDescending)).
		Legend(common.NewVizLegendOptionsBuilder().ShowLegend(true).
			DisplayMode(common.LegendDisplayModeList).Placement(common.LegendPlacementBottom))
	for i, line := range lines {
		panel.WithTarget(prometheus.NewDataqueryBuilder().RefId(string(rune('A' + i))).Expr(line.expr).LegendFormat(line.legend).Range())
	}
	return panel
}
