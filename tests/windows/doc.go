// Package windows tests the molen command where Windows differs: letter case, drives, and
// files that are open. On Linux, .ci/run runs these tests under Wine.
package windows
