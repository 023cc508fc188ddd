namespace IndexSim.Core;

/// <summary>
/// Where a model says what a call cost. The model applies the call at once and notes comparisons, IO and waits here;
/// the host plays them out afterwards in virtual time. In count mode they are only counted.
/// </summary>
public sealed class Steps(CpuCosts cpu, Scale scale)
{
    private static readonly double[] SmallSearches =
    [
        .. Enumerable.Range(0, 4096).Select(size => Math.Log2(Math.Max(size, 2))),
    ];

    private readonly double _comparisonCost = cpu.Comparison.Nanoseconds;
    private readonly double _missingKeys = Math.Log2(scale.Factor);
    private StepList? _list;
    private double _unplayedCpu;
    private bool _inGroup;

    /// <summary>The account of the operation or background work that is running.</summary>
    public Tally Tally { get; private set; } = new();

    /// <summary>Changes whenever another operation or slice of background work begins.</summary>
    public long Turn { get; private set; }

    /// <summary>
    /// A miniature's key stands for many real ones. If those lie scattered over the table, as the hot keys of a Zipf
    /// distribution do, the workload says here which of them it drew. Otherwise this is 0.
    /// </summary>
    public long ScatteredKey { get; set; }

    /// <summary>Whether the workload has set <see cref="ScatteredKey"/>, which may be to 0.</summary>
    public bool IsScattered { get; set; }

    /// <summary>Whether the running operation writes, which its reads cannot otherwise tell.</summary>
    public bool IsWriting { get; set; }

    public bool IsTimed => _list is not null;

    /// <summary>How many bytes a job should stream before it lets time pass.</summary>
    public long Slice => IsTimed ? scale.ShrinkToPages(Size.StreamRequest) : Size.GiB;

    public CpuCosts Cpu => cpu;

    /// <summary>
    /// Null unless someone is watching step by step. A model shows it each split, flush, merge and pass of GC.
    /// </summary>
    public Action<Picture>? Watcher { get; init; }

    /// <summary>
    /// For the host: starts an operation or a slice of background work. Without a list, steps are only counted.
    /// </summary>
    public void Begin(Tally tally, StepList? list)
    {
        Tally = tally;
        Turn++;
        ScatteredKey = 0;
        IsScattered = false;
        IsWriting = false;
        _list = list;
        _unplayedCpu = 0;
        list?.Items.Clear();
    }

    /// <summary>For the host: closes the list with the CPU time that no step has carried.</summary>
    public void End()
    {
        if (_unplayedCpu > 0)
        {
            Add(StepKind.Compute);
        }
    }

    public void Count(Counter counter, double amount = 1) => Tally[counter] += amount;

    public void Compute(double nanoseconds)
    {
        Tally[Counter.CpuNanoseconds] += nanoseconds;
        _unplayedCpu += nanoseconds;
    }

    public void Compare(double comparisons)
    {
        Tally[Counter.Comparisons] += comparisons;
        Compute(comparisons * _comparisonCost);
    }

    /// <summary>
    /// A binary search among things whose number is the same at any scale: the rows of a page, the files of a level.
    /// </summary>
    public void Search(long size) => Compare(Log2(size));

    /// <summary>
    /// A binary search among things that the miniature has thinned out: the entries of a memtable or a file.
    /// </summary>
    public void SearchAtFullSize(long size) => Compare(Log2(size) + _missingKeys);

    public void ProbeFilter(bool keyIsPresent, bool passed)
    {
        Count(Counter.BloomProbes);
        Compute(_comparisonCost);
        if (!keyIsPresent)
        {
            Count(Counter.BloomAbsentProbes);
            Count(Counter.BloomFalsePositives, passed ? 1 : 0);
        }
    }

    /// <summary>Notes that the engine's cache did not hold a page, block or record.</summary>
    public void Miss(int bytes)
    {
        Count(Counter.Misses);
        Count(Counter.BytesMissed, bytes);
    }

    /// <summary>The IO between here and <see cref="EndGroup"/> is issued together.</summary>
    public void BeginGroup() => _inGroup = true;

    public void EndGroup()
    {
        _inGroup = false;
        Add(StepKind.Join);
    }

    /// <summary>Returns a token for the steps so far, so that others can wait until they have been played.</summary>
    public Token Mark()
    {
        if (_list is null)
        {
            return default;
        }

        _list.Marks++;
        Raise(_list.Progress, _list.Marks);
        return new Token(_list.Progress, _list.Marks);
    }

    public void Wait(Token token)
    {
        if (token.IsPending)
        {
            Add(StepKind.Wait, position: token.Position, target: token.Watermark);
        }
    }

    /// <summary>
    /// Waits for a page that is still being read. A simulated page stands for many, so it is the same one only now and
    /// then.
    /// </summary>
    public void WaitForPage(Token token)
    {
        if (token.IsPending && token.Position % scale.Factor == 0)
        {
            Wait(token);
        }
    }

    /// <summary>Raises a watermark once the steps so far have been played.</summary>
    public void Raise(Watermark watermark, long position)
    {
        if (_list is null)
        {
            watermark.Raise(position);
        }

        Add(StepKind.Raise, position: position, target: watermark);
    }

    /// <summary>For the file layer: one request to a device.</summary>
    public void Io(Device device, IoKind kind, long address, int length, bool streamed = false)
    {
        StepKind request = _inGroup ? StepKind.StartIo : StepKind.Io;
        Add(streamed ? StepKind.StreamIo : request, kind, address, length, device);
    }

    private static double Log2(long size) => size < SmallSearches.Length ? SmallSearches[size] : Math.Log2(size);

    private void Add(StepKind kind, IoKind io = default, long position = 0, int length = 0, object? target = null)
    {
        if (_list is not null)
        {
            _list.Items.Add(new Step(kind, new Duration((long)_unplayedCpu), io, position, length, target));
            _unplayedCpu = 0;
        }
    }
}
