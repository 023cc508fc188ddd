using IndexSim.Core;

namespace IndexSim.Models.Pages;

/// <summary>
/// The time by which a pool judges how long it has had a page. It follows the simulation's clock while the run is
/// timed. In count mode and in a warm-up, each operation is taken to last a set time.
/// </summary>
internal sealed class PoolClock(StoreContext context, Duration untimedOperation)
{
    private readonly Steps _steps = context.Steps;
    private readonly Background _background = context.Background;
    private long _turn;
    private Duration _lastReading;

    public Duration Now { get; private set; }

    /// <summary>Every operation calls this at least once.</summary>
    public void Update()
    {
        if (_turn == _steps.Turn)
        {
            return;
        }

        _turn = _steps.Turn;
        if (_steps.IsTimed)
        {
            Now += _background.Now - _lastReading;
            _lastReading = _background.Now;
        }
        else if (_steps.Tally != _background.Tally)
        {
            Now += untimedOperation;
        }
    }
}
