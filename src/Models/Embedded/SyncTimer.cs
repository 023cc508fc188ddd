using IndexSim.Core;

namespace IndexSim.Models.Embedded;

/// <summary>A thread of the application that syncs a file on a timer, since the engine has none of its own.</summary>
internal sealed class SyncTimer(Action sync) : IWorker
{
    private bool _isDue;

    public string Pool => "sync";

    /// <summary>Does nothing unless the store's <c>sync</c> is <c>interval</c>.</summary>
    public static void AddTo(Store store, Action sync)
    {
        if (store.Settings.Sync != SyncPolicy.Interval)
        {
            return;
        }

        var timer = new SyncTimer(sync);
        Background background = store.Context.Background;
        background.Add(timer);
        background.Every(store.Settings.SyncInterval, () =>
        {
            timer._isDue = true;
            background.Wake();
        });
    }

    public bool Work()
    {
        if (!_isDue)
        {
            return false;
        }

        _isDue = false;
        sync();
        return true;
    }
}
