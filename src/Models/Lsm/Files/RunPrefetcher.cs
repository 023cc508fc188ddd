using IndexSim.Core;
using IndexSim.Core.Stores;
using IndexSim.Models.Shared;

namespace IndexSim.Models.Lsm.Files;

/// <summary>
/// Looks a batch of keys up in a tree's runs side by side, at no cost in the model. Each step is taken for all the keys
/// before the next, so their waits for the simulator's own memory overlap, and the real gets then find it cached.
/// </summary>
internal sealed class RunPrefetcher
{
    // The first so many are still being looked for.
    private Probe[] _probes = [];
    private int _count;

    /// <summary>For each key, its place in the file that has it, and then its file's place in each run.</summary>
    public SearchHints Hints { get; } = new();

    /// <summary>Returns whether any of the calls reads.</summary>
    public bool Walk(ReadOnlySpan<UpcomingCall> calls, List<Run> runs)
    {
        Hints.Begin(calls.Length, 1 + runs.Count);
        Arrays.Reserve(ref _probes, calls.Length);
        _count = 0;
        foreach (UpcomingCall call in calls)
        {
            if (call.Reads)
            {
                _probes[_count++] = new Probe(call.Key, Hints.Add(call.Key));
            }
        }

        bool hasReads = _count > 0;
        for (int number = 0; number < runs.Count && _count > 0; number++)
        {
            FetchFiles(runs[number], 1 + number);
            FetchKeys();
            Search();
        }

        return hasReads;
    }

    private void FetchFiles(Run run, int hint)
    {
        Span<Probe> probes = _probes.AsSpan(0, _count);
        foreach (ref Probe probe in probes)
        {
            Hints[probe.Number][hint] = run.Find(probe.Key);
        }

        foreach (ref Probe probe in probes)
        {
            probe.Piece = run[Math.Min(Hints[probe.Number][hint], run.Count - 1)];
            Prefetch.Start(probe.Piece, SortedFile.OwnBytes);
        }

        foreach (ref Probe probe in probes)
        {
            probe.File.Absent.PrefetchBit(probe.Key);
        }
    }

    private void FetchKeys()
    {
        foreach (ref Probe probe in _probes.AsSpan(0, _count))
        {
            probe.MayBeThere = !probe.File.Absent.Contains(probe.Key);
            if (probe.MayBeThere)
            {
                probe.File.PrefetchSearch(probe.Key);
            }
        }
    }

    private void Search()
    {
        int place = 0;
        while (place < _count)
        {
            ref Probe probe = ref _probes[place];
            if (probe.MayBeThere && TryFind(probe))
            {
                _count--;
                probe = _probes[_count];
            }
            else
            {
                place++;
            }
        }
    }

    private bool TryFind(in Probe probe)
    {
        SortedFile file = probe.File;
        int place = file.PlaceOf(probe.Key);
        if (!file.HasAt(place, probe.Key))
        {
            return false;
        }

        Hints[probe.Number][0] = place;
        file.PrefetchRead(place);
        return true;
    }

    /// <summary>A key, and its number among the hints.</summary>
    private record struct Probe(long Key, int Number)
    {
        /// <summary>Its file in the run that is being searched. A cast would wait for that to load.</summary>
        public SortedKeys? Piece { get; set; }

        public bool MayBeThere { get; set; }

        public readonly SortedFile File => (SortedFile)Piece!;
    }
}
