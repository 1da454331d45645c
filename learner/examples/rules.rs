//! Prints the rules learned for a bundled problem: `rules NAME [MAX-SIZE] [INSTANCE-SIZE]`.

use std::error::Error;

use multitac_learner::{LearnOptions, learn};
use multitac_model::Model;
use multitac_syntax::Data;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let problem = arguments
        .first()
        .and_then(|name| multitac_problems::find(name));
    let problem = problem.ok_or("expected the name of a bundled problem")?;
    let mut options = LearnOptions::default();
    if let Some(size) = arguments.get(1) {
        options.max_size = size.parse()?;
    }
    let size = arguments
        .get(2)
        .map_or(Ok(problem.default_size), |size| size.parse())?;

    let model = Model::from_text(problem.name, problem.model)?;
    let mut instances = Vec::new();
    for seed in 0..4 {
        let mut data = Data::new();
        data.add_dzn("generated", problem.generate(size, seed)?.to_dzn())?;
        instances.push(model.instantiate(&data)?);
    }
    print!(
        "{}",
        learn(&model, &instances.iter().collect::<Vec<_>>(), &options)
    );
    Ok(())
}
