// Command cmd runs the Site operator, which is correct unless --flaw names a mistake.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	webv1 "example.com/site-operator/api/v1"
	webv1beta1 "example.com/site-operator/api/v1beta1"
	"example.com/site-operator/internal/controller"
	sitewebhook "example.com/site-operator/internal/webhook"
)

func main() {
	options := ctrl.Options{
		Scheme:                  runtime.NewScheme(),
		Metrics:                 metricsserver.Options{BindAddress: "0"},
		HealthProbeBindAddress:  "0",
		LeaderElectionID:        "sites.web.example.com",
		LeaderElectionNamespace: cmp.Or(os.Getenv("POD_NAMESPACE"), "default"),
	}
	var reconciler controller.SiteReconciler
	flag.IntVar(&reconciler.Workers, "workers", 1, "how many Sites to reconcile at once")
	flag.BoolVar(&options.LeaderElection, "leader-elect", false, "work only while holding a Lease")
	options.LeaseDuration = flag.Duration("lease-duration", 15*time.Second, "how long a Lease holds off the next leader")
	options.RenewDeadline = flag.Duration("renew-deadline", 10*time.Second, "how long a leader may take to renew its Lease")
	flag.Func("namespace", "watch only this namespace", func(name string) error {
		options.Cache.DefaultNamespaces = map[string]cache.Config{name: {}}
		return nil
	})
	flag.Func("flaw", fmt.Sprintf("a mistake to make, out of %v", controller.Flaws), reconciler.Flaw.Set)
	webhookHost := flag.String("webhook-host", "127.0.0.1", "the address on which to serve webhooks")
	logging := zap.Options{Development: true}
	logging.BindFlags(flag.CommandLine)
	flag.Parse()
	ctrl.SetLogger(zap.New(zap.UseFlagOptions(&logging)))
	options.WebhookServer = webhook.NewServer(webhook.Options{Host: *webhookHost})

	if err := run(options, &reconciler); err != nil {
		ctrl.Log.Error(err, "The operator stopped")
		os.Exit(1)
	}
}

func run(options ctrl.Options, reconciler *controller.SiteReconciler) error {
	scheme := options.Scheme
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), webv1.AddToScheme(scheme), webv1beta1.AddToScheme(scheme)); err != nil {
		return err
	}
	mgr, err := ctrl.NewManager(ctrl.GetConfigOrDie(), options)
	if err != nil {
		return err
	}
	reconciler.Client = mgr.GetClient()
	if err := reconciler.SetupWithManager(mgr); err != nil {
		return err
	}
	// config/default sets this, so the CRD alone is enough to run the controller.
	if os.Getenv("SERVE_WEBHOOKS") == "true" {
		if err := sitewebhook.SetupWithManager(mgr); err != nil {
			return err
		}
	}
	return mgr.Start(ctrl.SetupSignalHandler())
}
