// Package shop charges a card through stripe/stripe-go, first with a bug and then without.
package shop

import (
	"context"
	"errors"
	"math"
	"net/http"
	"strconv"
	"time"

	"github.com/stripe/stripe-go/v85"
)

// ChargeWithAutomaticKeys has the bug. The library draws a key for each call and keeps it across
// its own retries, so a lost reply does no harm. A crash forgets the key, and the card is charged again.
func ChargeWithAutomaticKeys(ctx context.Context, url string, client *http.Client) error {
	_, err := connect(url, client).V1PaymentIntents.Create(ctx, payment())
	return err
}

// Charge is the repair. Its key is the order's own, so it outlasts a crash. It asks until it has an
// answer, even after a cancel, since only the answer says whether there is a charge to refund.
func Charge(ctx context.Context, url string, client *http.Client) error {
	api, params, steadfast := connect(url, client), payment(), context.WithoutCancel(ctx)
	params.SetIdempotencyKey(url)
	intent, err := settled(func() (*stripe.PaymentIntent, error) { return api.V1PaymentIntents.Create(steadfast, params) })
	if err != nil || ctx.Err() == nil {
		return err
	}
	_, err = settled(func() (*stripe.Refund, error) {
		return api.V1Refunds.Create(steadfast, &stripe.RefundCreateParams{PaymentIntent: &intent.ID})
	})
	return errors.Join(ctx.Err(), err)
}

func connect(url string, client *http.Client) *stripe.Client {
	return stripe.NewClient("unused", stripe.WithBackends(stripe.NewBackendsWithConfig(&stripe.BackendConfig{
		URL: &url, HTTPClient: client, MaxNetworkRetries: stripe.Int64(math.MaxInt32),
		LeveledLogger: &stripe.LeveledLogger{Level: stripe.LevelNull},
	})))
}

func payment() *stripe.PaymentIntentCreateParams {
	return &stripe.PaymentIntentCreateParams{Amount: stripe.Int64(2000), Currency: stripe.String("eur"), Confirm: stripe.Bool(true)}
}

// settled repeats a call that gets 409, 429 or 5xx. The library leaves such a reply to its caller.
func settled[T any](call func() (T, error)) (T, error) {
	for {
		result, err := call()
		reply, replied := errors.AsType[*stripe.Error](err)
		if !replied || !isTransient(reply.HTTPStatusCode) {
			return result, err
		}
		seconds, _ := strconv.Atoi(reply.LastResponse.Header.Get("Retry-After")) // with none, it waits a second
		time.Sleep(time.Duration(max(seconds, 1)) * time.Second)
	}
}

func isTransient(status int) bool {
	return status == http.StatusConflict || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
}
