// Package check puts things to the test, and shows the outcome in a notebook.
//
// [Claim] tests a statement from the lectures against a measurement and a control.
package check
