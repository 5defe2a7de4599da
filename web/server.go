// Package web serves the simulations as pages. It computes nothing: a page is a form made from a
// simulation's Params, beside its report.
package web

import (
	"bytes"
	"mime"
	"net/http"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"github.com/headroom/headroom/sim"
	"github.com/headroom/headroom/sim/review"
	"github.com/headroom/headroom/workspace"
)

// Config is what a server is started with.
type Config struct {
	Library   *workspace.Library
	Workspace workspace.Workspace
	// Hosts are the values of the Host header that are answered, each with its port.
	Hosts []string
	// Token, if set, is asked of every browser, and then any Host is answered.
	Token string
}

type server struct {
	Config
	known *review.Memo
	shown shown
}

// New returns the handler of the whole app.
func New(config Config) http.Handler {
	s := &server{config, review.NewMemo(), newShown()}
	r := chi.NewRouter()
	r.Use(middleware.Recoverer, middleware.GetHead, admit(config), http.NewCrossOriginProtection().Handler, secureHeaders)
	r.Get("/", s.start)
	r.Get("/static/*", serveStatic)
	r.Post("/uploads", s.upload)
	r.Get("/snapshots", s.snapshots(snapshotsPage))
	r.Get("/snapshots/diff", s.snapshots(diffPage))
	r.Get("/snapshots/file", s.sendSnapshot)
	r.Post("/snapshots", s.receiveSnapshot)
	r.Get("/reviews", s.reviews)
	r.Get("/compare", s.compare)
	r.Get("/review", s.review)
	r.Get("/file", s.sendFile)
	r.Post("/files", s.act(s.receiveFiles))
	r.Get("/open", s.act(s.open))
	r.Post("/save", s.act(s.save))
	r.Post("/duplicate", s.act(s.duplicate))
	r.Post("/delete", s.act(s.remove))
	r.Post("/restore", s.act(s.restore))
	r.Post("/review", s.act(s.editReview))
	r.Post("/review/add", s.act(s.addToReview))
	for _, simulation := range sim.Simulations {
		r.Get("/"+simulation.Name, s.simulate(simulation))
	}
	r.NotFound(func(w http.ResponseWriter, r *http.Request) {
		render(w, r, http.StatusNotFound, notFoundPage(s.frame(r)))
	})
	return r
}

func (s *server) start(w http.ResponseWriter, r *http.Request) {
	render(w, r, http.StatusOK, startPage(s.frame(r)))
}

// render sends a component only once it is whole, so that a fault never shows as half a page.
func render(w http.ResponseWriter, r *http.Request, status int, c templ.Component) {
	var body bytes.Buffer
	if err := c.Render(r.Context(), &body); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	send(w, status, "text/html; charset=utf-8", body.Bytes())
}

// attach sends a file to be saved.
func attach(w http.ResponseWriter, name, contentType string, body []byte) {
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	send(w, http.StatusOK, contentType, body)
}

func send(w http.ResponseWriter, status int, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_, _ = w.Write(body) // fails only when the browser has gone
}
