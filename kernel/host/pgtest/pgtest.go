//go:build postgres && linux

// Package pgtest starts a temporary PostgreSQL server for a test. The server
// listens only on a socket in a private directory, and dies with the test's process.
package pgtest

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
)

// A Server is a cluster with one superuser, who needs a password.
type Server struct {
	Password string

	test      testing.TB
	programs  string
	directory string
	account   *syscall.Credential
	process   *exec.Cmd
}

// Start makes a cluster and starts it, with the programs that pg_config names.
func Start(t testing.TB) *Server {
	programs, err := exec.Command("pg_config", "--bindir").Output()
	require.NoError(t, err, "these tests need PostgreSQL, such as Debian's package postgresql")
	directory, err := os.MkdirTemp("", "pg") //nolint:usetesting // a socket's path must be short, and open to the server's account
	require.NoError(t, err)
	s := &Server{Password: rand.Text(), test: t, programs: strings.TrimSpace(string(programs)), directory: directory}
	t.Cleanup(func() {
		s.Crash()
		require.NoError(t, os.RemoveAll(directory))
	})
	require.NoError(t, os.WriteFile(filepath.Join(directory, "password"), []byte(s.Password), 0o644))
	if os.Geteuid() == 0 {
		s.leaveRoot()
	}
	output, err := s.command(filepath.Join(s.programs, "initdb"), "-D", "data", "-U", "morphsim", "--pwfile", "password",
		"--auth", "scram-sha-256", "--encoding", "UTF8", "--no-locale", "--no-sync").CombinedOutput()
	require.NoError(t, err, "%s", output)
	s.Restart()
	return s
}

// leaveRoot hands the cluster to the account nobody, since PostgreSQL refuses to run as root.
func (s *Server) leaveRoot() {
	nobody, err := user.Lookup("nobody")
	require.NoError(s.test, err)
	uid, err := strconv.Atoi(nobody.Uid)
	require.NoError(s.test, err)
	gid, err := strconv.Atoi(nobody.Gid)
	require.NoError(s.test, err)
	require.NoError(s.test, os.Chown(s.directory, uid, gid))
	s.account = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
}

func (s *Server) command(program string, arguments ...string) *exec.Cmd {
	command := exec.Command(program, arguments...)
	command.Dir = s.directory
	command.SysProcAttr = &syscall.SysProcAttr{Credential: s.account, Pdeathsig: syscall.SIGQUIT}
	return command
}

// URL returns the location of the database, with its password.
func (s *Server) URL() string {
	return "postgres://morphsim:" + s.Password + "@/postgres?port=5432&host=" + url.QueryEscape(s.directory)
}

// StartPooler starts PgBouncer before the server, and returns its URL. It has two
// sessions for each database, and lends one for a transaction at a time.
func (s *Server) StartPooler() string {
	program, err := exec.LookPath("pgbouncer")
	require.NoError(s.test, err, "this test needs PgBouncer, such as Debian's package pgbouncer")
	config := fmt.Sprintf(`[databases]
* = host=%s port=5432
[pgbouncer]
unix_socket_dir = %[1]s
listen_port = 6432
auth_type = scram-sha-256
auth_file = users
pool_mode = transaction
default_pool_size = 2
server_idle_timeout = 1
`, s.directory)
	require.NoError(s.test, os.WriteFile(filepath.Join(s.directory, "pgbouncer.ini"), []byte(config), 0o644))
	require.NoError(s.test, os.WriteFile(filepath.Join(s.directory, "users"), fmt.Appendf(nil, "%q %q\n", "morphsim", s.Password), 0o644))
	pooler := s.command(program, "pgbouncer.ini")
	require.NoError(s.test, pooler.Start())
	s.test.Cleanup(func() {
		require.NoError(s.test, pooler.Process.Kill())
		_ = pooler.Wait() // it reports the kill
	})
	require.Eventually(s.test, func() bool {
		_, err := os.Stat(filepath.Join(s.directory, ".s.PGSQL.6432"))
		return err == nil
	}, time.Minute, 20*time.Millisecond, "PgBouncer did not start")
	return strings.Replace(s.URL(), "port=5432", "port=6432", 1)
}

// Crash stops the server with no checkpoint, so that it must recover from its log.
func (s *Server) Crash() {
	if s.process != nil {
		require.NoError(s.test, s.process.Process.Signal(syscall.SIGQUIT))
		require.NoError(s.test, s.process.Wait())
		s.process = nil
	}
}

// Restart starts a server that has stopped, and waits until it takes connections.
func (s *Server) Restart() {
	logPath := filepath.Join(s.directory, "log")
	log, err := os.Create(logPath)
	require.NoError(s.test, err)
	process := s.command(filepath.Join(s.programs, "postgres"), "-D", "data", "-k", s.directory, "-p", "5432", "-c", "listen_addresses=")
	process.Stderr = log
	require.NoError(s.test, process.Start())
	s.process = process
	require.NoError(s.test, log.Close())
	for deadline := time.Now().Add(time.Minute); s.Exec("SELECT 1") != nil; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			logged, err := os.ReadFile(logPath)
			require.NoError(s.test, err)
			s.test.Fatalf("the server did not start:\n%s", logged)
		}
	}
}

// Exec runs statements on a connection of their own.
func (s *Server) Exec(statements string) error {
	ctx := context.Background()
	connection, err := pgx.Connect(ctx, s.URL())
	if err != nil {
		return err
	}
	defer connection.Close(ctx) //nolint:errcheck // the statements have already committed or failed
	_, err = connection.Exec(ctx, statements)
	return err
}
