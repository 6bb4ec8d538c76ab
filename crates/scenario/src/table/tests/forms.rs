//! Each form of table, however it is saved, gives the same runs.

use std::io::Write;

use ndarray::array;

use super::*;

/// `a` solves `x` in 1.5 seconds and `b` solves `y` in 20.25. The other two runs are unsolved.
const FORMS: [&str; 10] = [
    "instance,a,b\nx,1.5,100\ny,crash,20.25\n",
    LONG,
    "tool,,A 1,A 1,B 2,B 2\nrun set,,a,a,b,b\ntasks/,,status,cputime (s),status,cputime (s)\n\
     x,true,true,1.5,false(reach),2\ny,false,ASSERTION,3,false(no-exception),20.25\n",
    "tool,A,A,A,B,B,B\nrun set,r,r,r,r,r,r\n,status,category,cputime (s),status,category,cputime (s)\n\
     x,sat,correct,1.5,unsat,wrong,2\ny,OUT OF MEMORY,error,3,unsat,missing,20.25\n",
    "Solver,,,a,a,b,b\nConfiguration,,,Default,Default,Default,Default\nMeta,,,Value,Seed,Value,Seed\n\
     Objective,Instance,Run,,,,\nPAR10,x,1,1.5,7,1000,8\nPAR10,y,1,1000,9,20.25,6\n\
     memory:metric,x,1,5,7,6,8\n\n$Solver,configuration_id,Configuration\n$a,Default,{}\n",
    ",a,,b,,Remarks\ninstance,time,status,time,status,by\nx,1.5,ok,2,crash,me\ny,3,memout,20.25,ok,\n",
    "solver,a,a,b,b\n,time,result,time,result\ninstance,,,,\nx,1.5,SAT,2,UNKNOWN\ny,3,UNKNOWN,20.25,SAT\n",
    "instance,a_time,a_status,b_time,b_status\nx,1.5,ok,2,crash\ny,3,memout,20.25,ok\n",
    "instance,cpu_time_a,cpu_time_b,solved_a,solved_b\nx,1.5,2,1,0\ny,3,20.25,0,1\n",
    "instance,a,a status,b,b status\nx,1.5,ok,2,crash\ny,3,memout,20.25,ok\n",
];

#[test]
fn no_form_depends_on_how_it_is_saved() {
    let savings: [fn(&str) -> String; 8] = [
        str::to_owned,
        str::to_uppercase,
        |text| text.replace(',', "\t"),
        |text| text.replace(',', ";").replace('.', ","),
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r").replace(',', " , "),
        |text| text.replace("1.5", "1.5E+00").replace("20.25", "020.250"),
        |text| format!("Results of May\n\n{text}\n\n"),
    ];
    for form in FORMS {
        for save in savings {
            assert_eq!(losses(&save(form)), array![[1.5, 1000.0], [1000.0, 20.25]], "{}", save(form));
        }
    }
}

#[test]
fn benchexec_tells_properties_apart_and_leaves_gaps_unknown() {
    let table = "tool\t\tT\tT\tT\tT\nrun set\t\t0\t0\t0\t0\nt/\t\tstatus\tcputime (s)\tstatus\tcputime (s)\n\
        x.c\treach\ttrue\t1\t\t\nx.c\toverflow\tunknown\t2\ttrue\t3\n";
    let scenario = load(table, None, None).unwrap().scenario;
    assert_eq!(scenario.instances, ["x.c reach", "x.c overflow"]);
    assert_eq!(scenario.algorithms, ["T 0 #1", "T 0 #2"]);
    assert_eq!(scenario.unknown_pairs(), [(0, 1)]);
}

#[test]
fn sparkles_features_and_arff_are_tables_too() {
    let sparkle = "FeatureGroup,g,g\nFeatureName,n,m\nExtractor,e,e\nInstance,,\nx,1,2\ny,3,4\n";
    let arff = "% made up\n@RELATION r\n@ATTRIBUTE instance_id STRING\n@ATTRIBUTE repetition NUMERIC\n\
        @ATTRIBUTE n NUMERIC\n@ATTRIBUTE 'm' NUMERIC\n@DATA\n'x',1,1,2\ny,1,3,4\n";
    for features in [sparkle, arff] {
        let data = dataset(&load(WIDE, Some(features), None).unwrap().scenario);
        assert_eq!(data.instances.values, array![[2.0, 1.0], [4.0, 3.0]]);
    }
}

#[test]
fn a_file_is_known_by_its_content() {
    let read = |bytes: &[u8]| {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(bytes).unwrap();
        Sheet::read(file.path()).map(|sheet| sheet.header().collect::<Vec<_>>().join(" "))
    };
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(WIDE.as_bytes()).unwrap();
    let packed = packed.finish().unwrap();
    assert_eq!(read(&packed).unwrap(), "instance a b");
    for (bytes, cause) in [
        (&packed[..packed.len() - 9], "cut short"),
        (b"PAR1\x15\x04\x15\xff", "a Parquet file"),
        (b"PK\x03\x04 and so on", "not an .xlsx workbook"),
        (b"<!DOCTYPE html><table>", "XML or HTML"),
    ] {
        assert!(read(bytes).unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn a_status_for_only_one_algorithm_is_refused() {
    let message = super::refusal("instance,a_time,a_solved,b_time\nx,1.5,1,2\ny,3,0,20.25\n");
    assert!(message.contains("'b' has no column 'solved'"), "{message}");
}
