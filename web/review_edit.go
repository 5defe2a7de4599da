package web

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/headroom/headroom/sim/review"
	"github.com/headroom/headroom/workspace"
)

// addToReview appends scenarios to a review, or to a new one.
func (s *server) addToReview(r *http.Request) (string, error) {
	file := r.PostFormValue("review")
	entries, err := entriesOf(r.PostForm["scenario"], r.PostFormValue("as"))
	if err != nil {
		return "", err
	}
	if file == "" {
		outline := &review.Outline{Version: review.Version, Name: "Capacity review", Sections: entries}
		var content []byte
		if content, err = outline.YAML(nil); err == nil {
			file, err = s.Workspace.Create(outline.Name, content)
		}
	} else if text, readErr := s.Workspace.Read(file); readErr != nil {
		err = readErr
	} else {
		err = s.changeReview(file, workspace.Revision(text), func(o *review.Outline) error {
			o.Sections = append(o.Sections, entries...)
			return nil
		})
	}
	return address("/review", url.Values{"file": {file}}), err
}

// changeReview writes nothing that could not be read again.
func (s *server) changeReview(file, revision string, change func(*review.Outline) error) error {
	_, err := s.Workspace.Change(file, revision, func(old []byte) ([]byte, error) {
		outline, err := review.ParseOutline(file, old)
		if err == nil {
			err = change(outline)
		}
		if err != nil {
			return nil, err
		}
		content, err := outline.YAML(old)
		if err == nil {
			_, err = review.ParseOutline(file, content)
		}
		return content, err
	})
	return err
}

// editReview carries out one button of a review's page.
func (s *server) editReview(r *http.Request) (string, error) {
	file, do := r.PostFormValue("file"), r.PostFormValue("do")
	at, _ := strconv.Atoi(r.PostFormValue("at")) // the buttons for the whole review send none
	next := url.Values{"file": {file}}
	var built *review.Review
	if do == "record" {
		outline, _, err := s.outline(next)
		if err == nil {
			built, err = s.folder(file, r.PostFormValue("against")).Build(r.Context(), outline)
		}
		if err != nil {
			return "", err
		}
		next.Set("recorded", "true")
	}
	err := s.changeReview(file, r.PostFormValue(revisionKey), func(o *review.Outline) (err error) {
		switch do {
		case "record":
			o.Record(built)
		case "settings":
			o.Name, o.Budget = strings.TrimSpace(r.PostFormValue("name")), 0
			if budget := strings.TrimSpace(r.PostFormValue("budget")); budget != "" {
				err = o.Budget.UnmarshalText([]byte(budget))
			}
		default:
			at, err = editSections(o, do, at, r.PostForm, next)
		}
		return err
	})
	if do == "record" || do == "settings" || do == "remove" {
		return address("/review", next), err
	}
	return address("/review", next) + "#" + partID(at), err
}

// editSections returns the place of the section afterwards. It puts what undoes a removal into next.
func editSections(o *review.Outline, do string, at int, form, next url.Values) (int, error) {
	switch do {
	case "note":
		o.Sections = append(o.Sections, review.Entry{Title: form.Get("title"), Note: typedNote(form)})
		if typedNote(form) == "" {
			return 0, errors.New("the note is empty")
		}
		return len(o.Sections) - 1, nil
	case "undo":
		at = max(0, min(at, len(o.Sections)))
		o.Sections = slices.Insert(o.Sections, at, review.Entry{})
		return at, json.Unmarshal([]byte(form.Get("removed")), &o.Sections[at])
	}
	if at < 0 || at >= len(o.Sections) {
		return 0, errors.New("the review has no such section")
	}
	switch e := &o.Sections[at]; do {
	case "remove":
		removed, err := json.Marshal(e)
		next.Set("removed", string(removed))
		next.Set("at", strconv.Itoa(at))
		o.Sections = slices.Delete(o.Sections, at, at+1)
		return at, err
	case "up", "down":
		to := max(0, min(len(o.Sections)-1, at+map[string]int{"up": -1, "down": 1}[do]))
		*e, o.Sections[to] = o.Sections[to], *e
		return to, nil
	case "edit":
		e.Title, e.Note, e.WhatIf, e.Growth = form.Get("title"), typedNote(form), form.Has("what-if"), strings.TrimSpace(form.Get("growth"))
		e.Tables = form["tables"]
		e.Months, _ = strconv.ParseInt(form.Get("months"), 10, 64) // none is the default
		return at, e.Check()
	}
	return 0, fmt.Errorf("unknown action %q", do)
}

// typedNote undoes the line ends that forms add.
func typedNote(form url.Values) string {
	return strings.TrimSpace(strings.ReplaceAll(form.Get("note"), "\r\n", "\n"))
}
