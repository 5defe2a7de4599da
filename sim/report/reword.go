package report

import (
	"reflect"
	"strings"
	"unicode/utf8"
)

// Reworded returns a copy of what a reader sees of a report, and of its result, with every text passed
// through a function. The keys of maps are left as they are.
func (r *Report) Reworded(change func(string) string) *Report {
	seen := Report{
		Verdict: r.Verdict, Answer: r.Answer, Incomplete: r.Incomplete, Figures: r.Figures, Findings: r.Findings,
		Sections: r.Sections, DefaultTable: r.DefaultTable, Snapshot: r.Snapshot, Result: r.Result,
	}
	return new(reworded(reflect.ValueOf(seen), change).Interface().(Report))
}

// reworded copies a value. Named kinds of string, such as Level, are not text.
func reworded(v reflect.Value, change func(string) string) reflect.Value {
	out := reflect.New(v.Type()).Elem()
	out.Set(v)
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[string]():
		out.SetString(change(v.String()))
	case kind == reflect.Struct:
		for i := range v.NumField() {
			if out.Field(i).CanSet() {
				out.Field(i).Set(reworded(v.Field(i), change))
			}
		}
	case kind == reflect.Slice && !v.IsNil():
		out.Set(reflect.MakeSlice(v.Type(), v.Len(), v.Len()))
		for i := range v.Len() {
			out.Index(i).Set(reworded(v.Index(i), change))
		}
	case kind == reflect.Pointer && !v.IsNil():
		out.Set(reworded(v.Elem(), change).Addr())
	case kind == reflect.Interface && !v.IsNil():
		out.Set(reworded(v.Elem(), change))
	}
	return out
}

// Capital starts a text with a capital letter.
func Capital(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}
