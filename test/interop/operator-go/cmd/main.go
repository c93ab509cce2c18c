// Command cmd runs the Site operator, which is correct unless --flaw names a mistake.
package main

import (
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

	webv1 "example.com/site-operator/api/v1"
	"example.com/site-operator/internal/controller"
)

func main() {
	options := ctrl.Options{
		Scheme:                  runtime.NewScheme(),
		Metrics:                 metricsserver.Options{BindAddress: "0"},
		HealthProbeBindAddress:  "0",
		LeaderElectionID:        "sites.web.example.com",
		LeaderElectionNamespace: "default",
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
	logging := zap.Options{Development: true}
	logging.BindFlags(flag.CommandLine)
	flag.Parse()
	ctrl.SetLogger(zap.New(zap.UseFlagOptions(&logging)))

	if err := run(options, &reconciler); err != nil {
		ctrl.Log.Error(err, "The operator stopped")
		os.Exit(1)
	}
}

func run(options ctrl.Options, reconciler *controller.SiteReconciler) error {
	if err := errors.Join(clientgoscheme.AddToScheme(options.Scheme), webv1.AddToScheme(options.Scheme)); err != nil {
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
	return mgr.Start(ctrl.SetupSignalHandler())
}
