//go:build evidence

package reports

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/morphsim/morphsim/reports/internal/table"
)

// These tests read what make evidence wrote, and hold the tables of the questions' README against it.
const (
	questionsDir = "../examples/questions"
	studiesDir   = "../out/evidence/studies"
)

func TestQuestionsGiveTheLeastBudgets(t *testing.T) {
	cells := records(t, studiesDir, "role-budget/report/tables/report_correct/by-controller.csv")
	for _, demand := range []string{"stable", "burst", "shrinking", "false_forecast"} {
		row := "| `" + demand + "` |"
		for _, controller := range []string{"fixed", "minimal", "morphogenesis"} {
			for _, cell := range cells {
				if cell["demand"] == demand && cell[controller] == "1" {
					row += " " + cell["role_budget"] + " |"
					break
				}
			}
		}
		assert.Contains(t, read(t, questionsDir, "README.md"), "\n"+row+"\n")
	}
}

func TestQuestionsGiveTheDifferencesInCost(t *testing.T) {
	rows := map[string]string{}
	for _, cell := range records(t, studiesDir, "forecast-error/report/tables/role_phase_units/policy-differences.csv") {
		show := func(column string) string { return table.Show(cell.number(t, column), 2) }
		rows[cell["forecast_error"]] += fmt.Sprintf("%s [%s, %s] | ", show("difference"), show("low"), show("high"))
	}
	typed := 0
	for line := range strings.Lines(read(t, questionsDir, "README.md")) {
		if row, ok := strings.CutPrefix(line, "| 0"); ok {
			forecastError, differences, _ := strings.Cut("0"+row, " | ")
			assert.Equal(t, strings.TrimSpace(rows[forecastError]), strings.TrimSpace(differences), forecastError)
			typed++
		}
	}
	assert.Positive(t, typed)
}
