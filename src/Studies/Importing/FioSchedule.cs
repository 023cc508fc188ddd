namespace IndexSim.Studies.Importing;

/// <summary>
/// Works out which jobs of a run were at work together. A group is only a unit of reporting: stonewall starts one and
/// waits for all earlier jobs, new_group starts one without waiting, and wait_for waits within one.
/// </summary>
internal static class FioSchedule
{
    public static IEnumerable<FioJob[]> Together(FioJob[] run) => BetweenStonewalls(run).SelectMany(Stages);

    private static List<List<FioJob>> BetweenStonewalls(FioJob[] run)
    {
        List<List<FioJob>> waves = [];
        foreach (IGrouping<string, FioJob> group in run.GroupBy(job => job.Group))
        {
            FioJob first = group.First();
            if (waves.Count == 0 || !first.IsOn("new_group") || first.IsOn("stonewall", "wait_for_previous"))
            {
                waves.Add([]);
            }

            waves[^1].AddRange(group);
        }

        return waves;
    }

    // A job that waits for another is one stage after it. It can wait only for a job that was defined before it.
    private static IEnumerable<FioJob[]> Stages(List<FioJob> wave)
    {
        Dictionary<string, int> stageOf = [];
        foreach (FioJob job in wave)
        {
            int before = job.Option("wait_for") is { } awaited ? stageOf.GetValueOrDefault(awaited, -1) : -1;
            stageOf[job.Name] = before + 1;
        }

        FioJob[][] stages = [.. wave.GroupBy(job => stageOf[job.Name]).Select(stage => stage.ToArray())];
        foreach ((int number, FioJob[] stage) in stages.Index())
        {
            bool waitedForAll =
                number == 0 || stage.All(job => stages[number - 1].All(other => other.Name == job.Option("wait_for")));
            const string Unclear = "it waited for only some of the jobs before it; separate them with stonewall";
            yield return waitedForAll ? stage : [.. stage.Select(job => job with { Doubt = Unclear })];
        }
    }
}
