// Command dashboard generates Elicit's Grafana dashboard.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"

	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
)

//go:generate go run .

const output = "../grafana/dashboards/elicit.json"

type builder = dashboard.DashboardBuilder //nolint:staticcheck // Every Grafana reads this schema; only the newest read its successor.

func main() {
	text, err := generate()
	if err == nil {
		err = os.WriteFile(output, text, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func generate() ([]byte, error) {
	//nolint:staticcheck // As for builder.
	board := dashboard.NewDashboardBuilder("Elicit").Uid("elicit").
		Time("now-30m", "now").Refresh("5s").Tooltip(dashboard.DashboardCursorSyncCrosshair).
		WithVariable(dashboard.NewDatasourceVariableBuilder("datasource").Label("Data source").Type("prometheus")).
		WithVariable(dashboard.NewQueryVariableBuilder("session").Label("Session").Datasource(datasource).
			Query(dashboard.StringOrMap{String: new("label_values(elicit_queue_depth, session)")}).
			Refresh(dashboard.VariableRefreshOnTimeRangeChanged).Multi(true).IncludeAll(true).AllValue(".*"))
	atAGlance(board)
	howFarAlong(board)
	howFast(board)
	whoIsStuck(board)

	built, err := board.Build()
	if err != nil {
		return nil, err
	}
	text, err := json.MarshalIndent(built, "", "  ")
	return append(text, '\n'), err
}

func atAGlance(board *builder) {
	board.
		WithPanel(figure("Leaders", "none", `sum(elicit_leader)`, from(0, "red"), from(1, "green"), from(2, "orange"))).
		WithPanel(figure("Live sessions", "none", `sum(elicit_sessions_active)`)).
		WithPanel(figure("Questions left", "short", `sum(`+bySession("questions_remaining")+`)`)).
		WithPanel(figure("Answers a second", "short", `sum(`+rate("answers_total")+`)`)).
		WithPanel(figure("Busy workers", "none", `sum(`+bySession("workers_busy")+`)`)).
		WithPanel(figure("Oldest open task", "s", `max(`+bySession("oldest_task_seconds")+`)`, from(0, "green"), from(600, "orange"), from(3600, "red")))
}

func howFarAlong(board *builder) {
	board.WithRow(dashboard.NewRowBuilder("How far along")).
		WithPanel(chart("Questions left, estimated", "short", sessions("questions_remaining"))).
		WithPanel(chart("Candidates left", "short", sessions("candidates_left"))).
		WithPanel(chart("Constraints learned", "short", sessions("constraints_learned"))).
		WithPanel(chart("Arcs learned", "short", sessions("arcs_learned"))).
		WithPanel(chart("Agreement", "percentunit", sessions("agreement")).Max(1)).
		WithPanel(chart("Sessions ended since the start", "short", series{`sum by (status) (elicit_sessions_ended_total)`, "{{status}}"}))
}

func howFast(board *builder) {
	board.WithRow(dashboard.NewRowBuilder("How fast")).
		WithPanel(chart("Answers and scoring jobs", "ops", rateBy("answer", "answers_total"), total("scoring_jobs_total", "scoring jobs"))).
		WithPanel(chart("Oracle latency", "s", quantiles("oracle_latency_seconds")...)).
		WithPanel(chart("Log latency", "s", quantiles("log_append_seconds")...))
}

func whoIsStuck(board *builder) {
	board.WithRow(dashboard.NewRowBuilder("Who is stuck")).
		WithPanel(chart("Oldest open task", "s", sessions("oldest_task_seconds"))).
		WithPanel(chart("Tasks waiting for a worker", "short", sessions("queue_depth"))).
		WithPanel(chart("Workers", "short",
			series{bySession("workers_busy"), "{{session}} busy"}, series{bySession("workers_idle"), "{{session}} idle"})).
		WithPanel(chart("Tasks by process", "ops", series{
			fmt.Sprintf(`sum by (instance, outcome) (%s)`, rate("worker_tasks_total")), "{{instance}} {{outcome}}",
		})).
		WithPanel(chart("Redeliveries and failures", "ops", rateBy("reason", "redeliveries_total"),
			total("tasks_set_aside_total", "set aside"), total("results_refused_total", "refused"), total("log_errors_total", "log errors"))).
		WithPanel(chart("Memory", "bytes", series{`elicit_process_resident_memory_bytes`, "{{instance}}"}))
}
