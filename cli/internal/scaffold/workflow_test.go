package scaffold

import (
	"os"
	"regexp"
	"strconv"
	"testing"
)

// A new project's workflow never runs here, so it follows the one that does.
func TestWorkflowsUseTheSameCurrentActions(t *testing.T) {
	firstOnNode24 := map[string]int{"actions/checkout": 5, "actions/setup-go": 6}
	majors := map[string]int{}
	for _, file := range []string{"../../../.github/workflows/platforms.yml", "files/ci.yml.tmpl"} {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		uses := regexp.MustCompile(`uses: (\S+)@v(\d+)`).FindAllStringSubmatch(string(text), -1)
		if len(uses) == 0 {
			t.Errorf("%s uses no action", file)
		}
		for _, use := range uses {
			action := use[1]
			major, _ := strconv.Atoi(use[2])
			if major < firstOnNode24[action] {
				t.Errorf("%s: %s@v%d runs on Node 20, which is deprecated", file, action, major)
			}
			if other, seen := majors[action]; seen && other != major {
				t.Errorf("%s has %s@v%d, and the other workflow v%d", file, action, major, other)
			}
			majors[action] = major
		}
	}
}
