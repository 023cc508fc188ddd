using IndexSim.Core;
using IndexSim.Studies.Options;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Importing;

/// <summary>
/// Gives a job its global options. fio writes several [global] sections as one object with repeated keys, and does not
/// say which jobs follow which. So a job gets the section that agrees with what it measured.
/// </summary>
internal static class FioGlobals
{
    // A job's depth and block size are measured. Sections that differ in one of these cannot be told apart that way.
    private static readonly string[] Decisive = ["rw", "readwrite", "direct", "buffered", "fsync", "fdatasync", "sync"];

    public static FioJob Apply(Node? globals, FioJob job)
    {
        FioJob[] candidates = [.. Sections(globals).Select(section => job with { Options = Under(section, job) })];
        FioJob[] fitting = [.. candidates.Where(Fits).DefaultIfEmpty(candidates[0])];
        bool isClear = fitting.All(one => Decisive.All(name => one.Option(name) == fitting[0].Option(name)));
        const string Unclear = "fio does not say which [global] section it followed; put its options in the job itself";
        return fitting[0] with { Doubt = isClear ? null : Unclear };
    }

    private static Dictionary<string, string> Under(Dictionary<string, string> section, FioJob job) =>
        job.Options.UnionBy(section, option => option.Key).ToDictionary();

    // A key that comes again starts the next section, which inherits all that it does not set.
    private static List<Dictionary<string, string>> Sections(Node? globals)
    {
        List<Dictionary<string, string>> sections =
        [
            [],
        ];
        HashSet<string> seen = [];
        foreach ((string key, Node value) in globals?.Members ?? [])
        {
            if (!seen.Add(key))
            {
                sections.Add(new(sections[^1]));
                seen = [key];
            }

            sections[^1][key] = value.Text.Trim();
        }

        return sections;
    }

    private static bool Fits(FioJob job)
    {
        double blockSize = StatedBlockSize(job) ?? (job.BytesPerSecond / job.Iops);
        bool isDeepEnough = !(CostlyOption.Number(job.Option("iodepth") ?? "") < job.Depth);
        return job.Iops > 0 && isDeepEnough && Math.Abs((job.BytesPerSecond / job.Iops / blockSize) - 1) < 0.05;
    }

    private static double? StatedBlockSize(FioJob job)
    {
        try
        {
            return Quantity.Read(EngineOptions.WithBinaryUnit(job.Option("bs") ?? "4k"), Unit.Bytes);
        }
        catch (FormatException)
        {
            // Such as "4k,64k", a size for each direction.
            return null;
        }
    }
}
