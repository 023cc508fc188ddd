using IndexSim.Core;

namespace IndexSim.Models.CopyOnWrite;

/// <summary>
/// The thread that writes dirty leaves down to their target each time it wakes. Past the trigger, clients write them
/// too.
/// </summary>
internal sealed class CowEvictor : IWorker
{
    // Writes in flight at once. Assumed.
    private const int Batch = 32;

    private readonly CowPager _pager;
    private readonly CopyOnWriteSettings _settings;
    private readonly StoreContext _context;
    private readonly long _sleep;
    private double _slept;
    private long _turn;
    private bool _isAwake;

    public CowEvictor(CowPager pager)
    {
        _pager = pager;
        _settings = pager.Settings;
        _context = pager.Store.Context;
        _sleep = pager.Store.Miniature.Timer(_settings.EvictionSleep).Nanoseconds;
        _context.Background.Add(this);
    }

    public string Pool => "eviction";

    /// <summary>
    /// Count mode has no clock, so the sleep is measured by what clients spend on operations, searches and reads.
    /// </summary>
    public void Elapse(double nanoseconds)
    {
        long operation = _turn == _context.Steps.Turn ? 0 : _context.Steps.Cpu.Operation.Nanoseconds;
        _slept += nanoseconds + operation;
        _turn = _context.Steps.Turn;
    }

    public void AfterWrite()
    {
        while (IsAbove(_settings.DirtyTrigger))
        {
            WriteOldest();
        }

        if (!_isAwake && _slept >= _sleep && IsAbove(_settings.DirtyTarget))
        {
            _isAwake = true;
            _context.Background.Wake();
        }
    }

    public bool Work()
    {
        if (!_isAwake)
        {
            return false;
        }

        _context.Steps.BeginGroup();
        for (int i = 0; i < Batch && IsAbove(_settings.DirtyTarget); i++)
        {
            WriteOldest();
        }

        _context.Steps.EndGroup();
        _isAwake = IsAbove(_settings.DirtyTarget);
        _slept = 0;
        return true;
    }

    private bool IsAbove(double share) => _pager.DirtyLeafBytes > share * _context.Memory.Cache;

    private void WriteOldest()
    {
        bool drops = _settings.DropWhenBehind && IsAbove((_settings.DirtyTarget + _settings.DirtyTrigger) / 2);
        CowPage leaf = _pager.Dirty[0].First!.Value;
        _pager.Write(leaf, Cause.Eviction);
        if (drops)
        {
            _pager.Forget(leaf);
        }
    }
}
